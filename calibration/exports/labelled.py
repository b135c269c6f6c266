"""A set's rows with their labels: as they stand, or as frozen."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import orjson
from django.db.models import Q, QuerySet

from calibration.exports.columns import (
    Sheet,
    batches,
    chunks,
    in_order,
    items_by_id,
    names_in,
    own_raters,
    parsed,
    prefixed,
)
from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.labels.counting import Ruling, counted_versions, opinions_on
from labelling.labels.models import Adjudication, Label
from labelling.labels.raters import rater_names
from labelling.sets.models import Set, SetVersion
from labelling.tables import exported as form
from registry.history.bulk import among, in_batches

PLACED = ("item", "item__origin", "split", "group", "slices_json", "ranks_json", "reference")
FROZEN = (*PLACED, "labels_json", "adjudication")
_NO_VOTE, _NO_RULING = ("", ""), ("", "", "")


class Labelled(NamedTuple):
    item: int
    origin: int
    split: str
    group: str
    slices_json: str
    ranks_json: str
    reference: str
    votes: dict[int, tuple[str, str | None]]
    """By rater: the label, and the content that holds its note."""
    ruling: Ruling | None


class LabelledColumns:
    def __init__(self, door: Door, target: Set, rows: QuerySet[Any], raters: dict[int, str]) -> None:
        fields, self.slices, self.ranks = names_in(rows, "item__content", "slices_json", "ranks_json")
        self.fields, self.raters = in_order(fields, target.fields), sorted(raters)
        self._own = own_raters(door.actor)
        self.headers = [
            form.KEY,
            *prefixed(form.FIELD, self.fields),
            *(prefix + raters[pk] for pk in self.raters for prefix in (form.LABEL, form.NOTE)),
            *(
                form.ADJUDICATION,
                form.ADJUDICATION_NOTE,
                "adjudication kind",
                "reference label",
                form.SPLIT,
                form.GROUP,
            ),
            *prefixed(form.SLICE, self.slices),
            *prefixed(form.RANK, self.ranks),
        ]

    def of_others(self, rows: Sequence[Labelled]) -> list[int]:
        """The origins of the rows that carry somebody else's opinion."""
        return [row.origin for row in rows if row.ruling or not self._own.issuperset(row.votes)]

    def cells(self, rows: Sequence[Labelled]) -> list[list[Any]]:
        items, written = items_by_id([row.item for row in rows]), []
        for row in rows:
            key, fields = items[row.item]
            cells = [key, *map(fields.get, self.fields)]
            for rater in self.raters:
                value, content = row.votes.get(rater, _NO_VOTE)
                cells += value, _note(content)
            cells += (row.ruling.value, _note(row.ruling.content), row.ruling.kind) if row.ruling else _NO_RULING
            cells += row.reference, row.split, row.group
            for names, text in ((self.slices, row.slices_json), (self.ranks, row.ranks_json)):
                if names:
                    values = parsed(text)
                    cells += [values.get(name, "") for name in names]
            written.append(cells)
        return written


def current_rows(door: Door, target: Set) -> Sheet:
    entries, wording = door.admit(target.entries.all()), target.rubric_version
    counted = Q(rubric_version__in=counted_versions(wording))
    labels = Label.objects.filter(counted)
    raters = labels.filter(item__in=entries.values("item")).values_list("rater", flat=True).distinct()

    def read(chunk: list[tuple[Any, ...]]) -> list[Labelled]:
        votes: dict[int, dict[int, tuple[str, str | None]]] = {row[1]: {} for row in chunk}
        rulings: dict[int, Ruling | None] = {}
        for ids in in_batches(list(votes)):
            given = labels.filter(item__in=among(ids)).order_by("id").values_list("item", "rater", "value", "content")
            for item, rater, value, content in given:
                votes[item][rater] = value, content
            # Only an adjudication can set a last label aside, so only its item needs the full, slower count.
            ruled = Adjudication.objects.filter(counted, item__in=among(ids)).values_list("item", flat=True)
            for item, each in opinions_on(wording, list(set(ruled))).items():
                votes[item] = {rater: (vote.value, vote.content) for rater, vote in each.votes.items()}
                rulings[item] = each.ruling
        return [Labelled._make((*row[1:], votes[row[1]], rulings.get(row[1]))) for row in chunk]

    columns = LabelledColumns(door, target, entries, rater_names(raters))
    return _sheet(door, columns, map(read, chunks(entries, *PLACED)), entries.count(), target.entries.count())


def frozen_rows(door: Door, version: SetVersion) -> Sheet:
    rows = door.admit(version.rows.all(), "entry__")
    labelled = (read_frozen([row[1:] for row in chunk]) for chunk in chunks(rows, *FROZEN))
    return _sheet(door, frozen_columns(door, version, rows), labelled, rows.count(), version.size)


def frozen_columns(door: Door, version: SetVersion, rows: QuerySet[Any]) -> LabelledColumns:
    return LabelledColumns(door, version.set, rows, {int(pk): name for pk, name in version.raters.items()})


def read_frozen(chunk: list[tuple[Any, ...]]) -> list[Labelled]:
    """From the columns `FROZEN`."""
    labels = [orjson.loads(row[-2]) for row in chunk]
    notes: dict[int, str | None] = {}
    rulings: dict[int, Ruling] = {}
    for ids in in_batches([label[0] for own in labels for label in own]):
        notes |= Label.objects.filter(pk__in=among(ids)).exclude(content="").values_list("pk", "content")
    for ids in in_batches([row[-1] for row in chunk if row[-1]]):
        rulings |= {
            row[0]: Ruling(*row) for row in Adjudication.objects.filter(pk__in=among(ids)).values_list(*Ruling._fields)
        }
    return [
        Labelled._make((*row[:-2], {rater: (value, notes.get(pk)) for pk, rater, value in own}, rulings.get(row[-1])))
        for row, own in zip(chunk, labels, strict=True)
    ]


def _sheet(door: Door, columns: LabelledColumns, read: Iterator[list[Labelled]], count: int, total: int) -> Sheet:
    def shown() -> Iterator[list[list[Any]]]:
        for rows in read:
            door.note({Shown.LABELS: columns.of_others(rows)})
            yield from map(columns.cells, batches(rows))

    return Sheet(columns.headers, shown(), count, total - count)


def _note(content: str | None) -> str:
    return orjson.loads(content).get("note", "") if content else ""
