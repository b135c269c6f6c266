"""What adding rows to a set would do: what is new, and what would be superseded. Nothing is written here."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from labelling.exposure.models import Shown
from labelling.items.matching import match_items
from labelling.labels.counting import Opinions, Ruling, Vote, note_content, opinions_on
from labelling.labels.models import Adjudication, Label, Rater
from labelling.labels.raters import imported_raters
from labelling.sets.discretion import WITHHELD, Comparer
from labelling.sets.models import Entry, Set
from labelling.sets.placement import Wanted, place_rows
from labelling.sets.services import require_open, wording_for
from labelling.tables.mapping import Mapping
from labelling.tables.rows import Report, Row
from registry.history import bulk
from registry.history.canonical import canonical, canonical_bytes
from registry.history.models import Evidence
from registry.rubrics.scales import fold
from registry.teams.models import Project

MOST_EXAMPLES = 100
_NOT_THEIRS = (
    "A rater of this name gave this row another label here, which a file can't change. "
    "Empty the cell or, if this is someone else, give the column another name."
)


class Details(NamedTuple):
    group: str
    slices_json: str
    ranks_json: str


@dataclass
class Changes:
    """What would supersede something stored. It names the place, and never the stored value."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: list[dict[str, Any]] = field(default_factory=list)
    digest: Any = field(default_factory=hashlib.sha256)
    """Of every place, so that two plans can be told apart."""

    def add(self, kind: str, row: Row, column: str = "") -> None:
        self.counts[kind] += 1
        self.digest.update(canonical_bytes([row.number, kind, column]))
        if len(self.examples) < MOST_EXAMPLES:
            self.examples.append({"row": row.number, "kind": kind, "column": column})


class Preview:
    """Made outside any transaction. `target` is None where the set has yet to be created.

    Give a `comparer` wherever rows with labels or verdicts lead to a plan that someone is shown.
    """

    def __init__(
        self,
        project: Project,
        target: Set | None,
        rows: list[Row],
        mapping: Mapping,
        report: Report,
        comparer: Comparer | None = None,
    ) -> None:
        # Matching fills in stored text, which must not outlive this plan.
        rows = list(rows)
        self.project, self.rows, self.mapping = project, rows, mapping
        self.changes, self.comparer = Changes(), comparer
        self.unchanged, self.superseded = match_items(project, rows)
        self.new_items = [place for place in range(len(rows)) if place not in self.unchanged]
        for place in self.superseded:
            self.changes.add("text", rows[place])
        self._report_doubles(report)
        self.raters = imported_raters(project.team, [rater.name for rater in mapping.raters])
        self._plan_entries(target, report)
        self._plan_opinions(target, report)

    def counts(self) -> dict[str, int]:
        return {
            "rows": len(self.rows),
            "new_items": len(self.new_items) - len(self.superseded),
            "new_entries": len(self.new_entries),
            "updated_entries": sum(map(len, self.updates.values())),
            "labels": len(self.labels),
            "adjudications": len(self.rulings),
            "labels_left_behind": self.left_behind,
        }

    def _report_doubles(self, report: Report) -> None:
        """A row with no id and a row with one may turn out to be the same stored item."""
        known = self.unchanged | self.superseded
        if len({item.id for item in known.values()}) == len(known):
            return
        firsts: dict[int, int] = {}
        for place, item in sorted(known.items()):
            number = self.rows[place].number
            if (first := firsts.setdefault(item.id, number)) != number:
                message = (
                    f"It is the same stored item as row {first}. Merge the two rows, or give each an id of its own."
                )
                report.add(number, self.mapping.id, message)

    def _plan_entries(self, target: Set | None, report: Report) -> None:
        known = self.unchanged | self.superseded
        stored: dict[int, tuple[int, Details]] = {}
        for batch in bulk.in_batches(sorted(item.id for item in known.values()) if target and target.pk else []):
            entries = Entry.objects.filter(set=target, item__in=bulk.among(batch)).values_list(
                "item", "pk", *Details._fields
            )
            stored |= {item: (pk, Details(*details)) for item, pk, *details in entries}
        self.new_entries: list[int] = []
        self.updates: defaultdict[Details, list[int]] = defaultdict(list)
        wanted = []
        for place, row in enumerate(self.rows):
            item = known.get(place)
            if item is None or item.id not in stored:
                self.new_entries.append(place)
            elif (details := self._merged(row, stored[item.id][1])) != stored[item.id][1]:
                self.updates[details].append(stored[item.id][0])
            fingerprint = self.unchanged[place].fingerprint if place in self.unchanged else row.fingerprint
            wanted.append(Wanted(fingerprint, item and item.id, row.group, row.split))
        if target and self.new_entries:
            require_open(target, "a new row")
        self.places, conflicts = place_rows(target.rubric if target else None, wanted)
        # An audit may have drawn a text since it was placed here, which doesn't move it.
        splits = dict(target.entries.values_list("item", "split")) if target and conflicts and stored else {}
        for place, reason in sorted(conflicts.items()):
            if place not in self.unchanged or splits.get(self.unchanged[place].id) != self.rows[place].split:
                report.add(self.rows[place].number, self.mapping.split, reason)

    def _merged(self, row: Row, stored: Details) -> Details:
        slices, ranks = orjson.loads(stored.slices_json or "{}"), orjson.loads(stored.ranks_json or "{}")
        given = row.slices | row.ranks | ({self.mapping.group: row.group} if row.group else {})
        before = slices | ranks | ({self.mapping.group: stored.group} if stored.group else {})
        for column, value in given.items():
            if before.get(column, value) != value:
                self.changes.add("detail", row, column)
        return Details(
            row.group or stored.group, stored_details(slices | row.slices), stored_details(ranks | row.ranks)
        )

    def _plan_opinions(self, target: Set | None, report: Report) -> None:
        labelled = [
            item for place, item in self.unchanged.items() if self.rows[place].labels or self.rows[place].reference
        ]
        ids = sorted(item.id for item in (*labelled, *self.superseded.values()))
        stored = opinions_on(wording_for(target), ids) if target else {}
        self.left_behind = sum(len(stored[item.id].votes) for item in self.superseded.values() if item.id in stored)
        self.labels: list[tuple[int, int, str, str]] = []
        self.rulings: list[int] = []
        nothing = Opinions()
        others_votes = self.by_others(Label, [vote.id for each in stored.values() for vote in each.votes.values()])
        others_rulings = self.by_others(Adjudication, [each.ruling.id for each in stored.values() if each.ruling])
        namesakes = self._namesakes() if stored else []
        for place, row in enumerate(self.rows):
            before = stored.get(self.unchanged[place].id, nothing) if place in self.unchanged else nothing
            for rater, value, note in row.labels:
                column, vote = self.mapping.raters[rater].label, before.votes.get(self.raters[rater].pk)
                if (
                    not vote
                    and before.votes
                    and (own := [before.votes[pk] for pk in namesakes[rater] if pk in before.votes])
                ):
                    hidden = (
                        self.comparer
                        and own[0].id in others_votes
                        and not self.comparer.admits(Shown.LABELS, self.unchanged[place])
                    )
                    if not hidden and own[0].value != value:
                        report.add(row.number, column, _NOT_THEIRS)
                elif vote and vote.id in others_votes and self.withholds(Shown.LABELS, place, column):
                    self.labels.append((place, rater, value, _note_to_keep(vote, value, note)))
                elif self._is_news(vote, value, note, row, column):
                    self.labels.append((place, rater, value, note))
            if not row.reference:
                continue
            column, ruling = self.mapping.reference, before.ruling
            if ruling and ruling.id in others_rulings and self.withholds(Shown.LABELS, place, column):
                self.rows[place] = row._replace(reference_note=_note_to_keep(ruling, row.reference, row.reference_note))
                self.rulings.append(place)
            elif self._is_news(ruling, row.reference, row.reference_note, row, column):
                self.rulings.append(place)

    def _namesakes(self) -> list[list[int]]:
        """For each column, the stored raters that an export gives that name. Their labels must not count twice."""
        named: defaultdict[str, list[int]] = defaultdict(list)
        for rater in Rater.objects.filter(team=self.project.team).select_related("user"):
            for name in (str(rater), f"{rater} (rater {rater.pk})"):
                named[fold(name)].append(rater.pk)
        return [named[fold(rater.name)] for rater in self.mapping.raters]

    def by_others(self, model: type[Evidence], ids: list[int]) -> set[int]:
        return self.comparer.by_others(model, ids) if self.comparer else set()

    def withholds(self, shown: Shown, place: int, column: str) -> bool:
        """If so, the file's value is written whether or not it differs, so that no count tells which."""
        if withheld := bool(self.comparer and not self.comparer.admits(shown, self.unchanged[place])):
            self.changes.add(WITHHELD, self.rows[place], column)
        return withheld

    def _is_news(self, stored: Vote | Ruling | None, value: str, note: str, row: Row, column: str) -> bool:
        if stored is None:
            return True
        # An erased note stays erased.
        new_note = bool(note) and stored.content not in (None, note_content(note))
        if stored.value != value or (new_note and stored.content):
            self.changes.add("label" if stored.value != value else "note", row, column)
        return stored.value != value or new_note


def _note_to_keep(stored: Vote | Ruling, value: str, note: str) -> str:
    """With the same value, a stored note that the file leaves out stays, and an erased one stays erased."""
    if stored.value != value:
        return note
    return "" if stored.content is None else note or orjson.loads(stored.content or "{}").get("note", "")


def stored_details(details: dict[str, Any]) -> str:
    return canonical(details) if details else ""
