"""Freezing a set: its rows with their labels and reference labels, under one digest."""

import hashlib
from collections import Counter, defaultdict
from typing import Any

from labelling.labels.counting import Opinions, opinions_on
from labelling.labels.raters import rater_names
from labelling.sets.models import FrozenRow, Set, SetVersion
from registry.errors import Refused
from registry.history.canonical import canonical, canonical_bytes
from registry.history.chain import head_of, record
from registry.history.staleness import changed_since
from registry.history.versions import add_version
from registry.jobs.models import Job
from registry.jobs.services import start_job
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

FREEZE_JOB = "freeze"
_COPIED = ("item_id", "split", "sample_id", "group", "slices_json", "ranks_json")


class Snapshot:
    """A set as it stands, read outside any transaction."""

    def __init__(self, target: Set) -> None:
        self.target = target
        self._read()

    def _read(self) -> None:
        self.head, _ = head_of(self.target.project.team)
        self.target.refresh_from_db()
        wording = self.target.rubric_version
        entries = list(self.target.entries.order_by("id").values_list("id", *_COPIED))
        if not entries:
            raise Refused("This set has no rows to freeze. Import some first.")
        self.columns: dict[str, list[Any]] = {
            name: list(values) for name, values in zip(("entry_id", *_COPIED), zip(*entries, strict=True), strict=True)
        }
        stored = opinions_on(wording, self.columns["item_id"])
        opinions = [stored[item] for item in self.columns["item_id"]]
        self.columns |= {
            "reference": [each.tally(wording.scale).reference for each in opinions],
            "adjudication_id": [each.ruling and each.ruling.id for each in opinions],
            "labels_json": [
                canonical([[vote.id, rater, vote.value] for rater, vote in each.votes.items()]) for each in opinions
            ],
        }
        digest = hashlib.sha256()
        for row in zip(*self.columns.values(), strict=True):
            digest.update(canonical_bytes(row))
        self.version = SetVersion(
            set=self.target,
            rubric_version=wording,
            rows_digest=digest.hexdigest(),
            raters_json=canonical(
                {str(pk): name for pk, name in rater_names(pk for each in opinions for pk in each.votes).items()}
            ),
            splits_json=canonical(self._count(opinions)),
        )

    def _count(self, opinions: list[Opinions]) -> dict[str, dict[str, Any]]:
        methods = dict(self.target.samples.values_list("pk", "method"))
        counts: defaultdict[str, defaultdict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        columns = (self.columns[name] for name in ("split", "sample_id", "reference"))
        for split, sample, reference, each in zip(*columns, opinions, strict=True):
            parts = counts[split]
            parts["sampled"][methods[sample]] += 1
            if reference:
                parts["references"][reference] += 1
            if each.ruling:
                parts["adjudications"][each.ruling.kind] += 1
            for rater, vote in each.votes.items():
                parts["raters"][str(rater)] += 1
                parts["blind"][vote.blind] += 1
        names = ("sampled", "references", "adjudications", "raters", "blind")
        return {
            split: {"rows": parts["sampled"].total(), **{name: dict(parts[name]) for name in names}}
            for split, parts in counts.items()
        }

    def freeze(self, actor: Membership, note: str, reuse: bool = False) -> SetVersion:
        """Call it with the team locked. With `reuse`, an unchanged set gives its newest version, and no refusal."""
        require(actor, Can.EDIT, self.target.project)
        if changed_since(self.target.project, self.head):
            self._read()
        last = self.target.versions.order_by("number").last()
        if reuse and last and last.describe() == self.version.describe():
            return last
        with record(actor, "set.frozen") as change:
            self.version.note = note
            version = add_version(change, self.target.versions, self.version)
            change.add_many(FrozenRow, version_id=version.pk, **self.columns)
            change.about(self.target, rows=version.size)
        return version


def start_freeze(actor: Membership, target: Set, note: str = "") -> Job:
    require(actor, Can.EDIT, target.project)
    return start_job(actor, FREEZE_JOB, target.pk, target.project, f"Freezing {target}", note=note)
