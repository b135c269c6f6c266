"""Moving rows between splits, by hand or by a seeded draw. Rows that are tied by text or group move together."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson
from django.db.models import Q, QuerySet

from labelling.exposure.door import judged_origins
from labelling.items.splits import SEALED, Split
from labelling.sets.models import Entry, FrozenRow, Set
from labelling.sets.placement import erased_twins, tied_by, ties
from labelling.sets.services import require_open
from registry.errors import Refused
from registry.history.bulk import among, in_batches
from registry.history.canonical import sha256
from registry.history.chain import Change, head_of, record
from registry.history.staleness import changed_since
from registry.jobs.models import Job
from registry.jobs.services import start_job
from registry.teams.access import require
from registry.teams.encryption import keyed_digest
from registry.teams.models import Membership
from registry.teams.roles import Can

DRAW_JOB = "draw-split"
LARGEST_SEED = 2**31 - 1
_MOST_STEPS = 5


class _Row(NamedTuple):
    pk: int
    set: int
    split: str
    reference: str
    slices_json: str
    key: str
    origin: int
    fingerprint: str
    item: int
    group: str


@dataclass
class Bundle:
    """Rows that must share a split, in all of a rubric's sets."""

    rows: list[_Row] = field(default_factory=list)
    used_as: set[str] = field(default_factory=set)
    """The open splits in which any was frozen, or had a verdict read."""

    def may_enter(self, split: str) -> bool:
        return split == Split.DEVELOPMENT or self.used_as <= {split}


class Bundles:
    """A rubric's rows as they stand, read outside any transaction: all, or those `around` some entries."""

    def __init__(self, target: Set, around: Collection[int] | None = None) -> None:
        self.target, self.around = target, around
        self._read()

    def _read(self) -> None:
        self.head, _ = head_of(self.target.project.team)
        entries = Entry.objects.filter(set__rubric=self.target.rubric_id)
        frozen = FrozenRow.objects.filter(version__set__rubric=self.target.rubric_id).exclude(split__in=SEALED)
        keyed = keyed_digest(self.target.project_id)
        if self.around is None:
            rows = _rows(entries)
        else:
            rows = _tied_rows(entries, self.around)
            origins, texts = [row.origin for row in rows], [row.fingerprint for row in rows if row.fingerprint]
            texts += [keyed(text) for text in texts]
            frozen = frozen.filter(Q(item__origin__in=among(origins)) | Q(item__fingerprint__in=among(texts)))
        used: defaultdict[object, set[str]] = defaultdict(set)
        for origin, fingerprint, split in frozen.values_list("item__origin", "item__fingerprint", "split").distinct():
            used[origin].add(split)
            used[fingerprint or origin].add(split)
        for plain, erased in erased_twins(keyed, (row.fingerprint for row in rows), used):
            used[plain] |= used[erased]

        leaders: dict[object, object] = {}

        def leader(tie: object) -> object:
            while leaders.setdefault(tie, tie) != tie:
                leaders[tie] = leaders[leaders[tie]]
                tie = leaders[tie]
            return tie

        for row in rows:
            for tie in ties(row.fingerprint, None, row.group):
                leaders[leader(row.item)] = leader(tie)
        bundles: defaultdict[object, Bundle] = defaultdict(Bundle)
        for row in rows:
            bundle = bundles[leader(row.item)]
            bundle.rows.append(row)
            bundle.used_as.update(used.get(row.origin, ()), used.get(row.fingerprint, ()))
        self.all = list(bundles.values())

    def under_lock(self) -> list[Bundle]:
        if changed_since(self.target.project, self.head):
            self._read()
        # Reading a verdict is no change to the project, so this is looked up afresh.
        judged = judged_origins(self.target.rubric, [row.origin for bundle in self.all for row in bundle.rows])
        for bundle in self.all if judged else ():
            bundle.used_as.update(row.split for row in bundle.rows if row.origin in judged and row.split not in SEALED)
        return self.all


def _rows(entries: QuerySet[Entry]) -> list[_Row]:
    columns = (*_Row._fields[:5], "item__key", "item__origin", "item__fingerprint", "item", "group")
    return [_Row(*each) for each in entries.order_by("id").values_list(*columns)]


def _tied_rows(entries: QuerySet[Entry], ids: Collection[int]) -> list[_Row]:
    """These and all that are tied to them, however indirectly. Each step is a search, so a long chain gives all."""
    rows, followed = _rows(Entry.objects.filter(pk__in=among(list(ids)))), None
    for _ in range(_MOST_STEPS):
        bonds = {tie for row in rows for tie in ties(row.fingerprint, row.item, row.group)}
        if bonds == followed:
            return rows
        rows, followed = _rows(entries.filter(tied_by(bonds))), bonds
    return _rows(entries)


def move_rows(actor: Membership, target: Set, entries: Collection[Entry], split: str) -> int:
    """Returns how many rows moved, with those tied to them."""
    require(actor, Can.EDIT, target.project)
    require_open(target, "moving its rows")
    if split not in Split.values:
        raise Refused(f"Choose a split: {', '.join(Split.values)}.", "split")
    ids = {entry.pk for entry in entries if entry.set_id == target.pk}
    bundles = Bundles(target, around=ids)
    with record(actor, "set.moved") as change:
        chosen = [
            each for each in bundles.under_lock() if any(row.pk in ids and row.split != split for row in each.rows)
        ]
        if not chosen:
            raise Refused(f"Choose one row or more that is not in the {split} split yet.", "rows")
        if barred := sum(not bundle.may_enter(split) for bundle in chosen):
            raise Refused(
                f"Nothing was moved: {barred:,} of these rows, or rows with the same text or group, have been frozen "
                f"or judged in an open split. A judge may have been tuned on them, so they can't become {split}. "
                "Add fresh rows instead.",
                "split",
            )
        moved = _move(change, chosen, split)
        change.about(target, split=split, rows=moved)
    return moved


def start_draw(actor: Membership, target: Set, split: str, share: int, seed: int, by_slice: str = "") -> Job:
    require(actor, Can.EDIT, target.project)
    require_open(target, "moving its rows")
    if split not in SEALED:
        raise Refused("A draw fills the held-out or the audit split.", "split")
    if not 1 <= share <= 99:
        raise Refused("The share is a percentage from 1 to 99.", "share")
    if not 0 <= seed <= LARGEST_SEED:
        raise Refused(f"The seed is a whole number from 0 to {LARGEST_SEED:,}.", "seed")
    given = {"split": split, "share": share, "seed": seed, "by_slice": by_slice}
    return start_job(actor, DRAW_JOB, target.pk, target.project, f"Drawing the {split} rows of {target}", **given)


def draw(actor: Membership, bundles: Bundles, split: str, share: int, seed: int, by_slice: str) -> int:
    """Move `share` percent of the unused development rows, alike within each reference label and slice value."""
    target = bundles.target
    require(actor, Can.EDIT, target.project)
    with record(actor, "set.drawn") as change:
        strata: defaultdict[tuple[str, str], list[tuple[str, int, Bundle]]] = defaultdict(list)
        for bundle in bundles.under_lock():
            own = [row for row in bundle.rows if row.set == target.pk and row.split == Split.DEVELOPMENT]
            if own and bundle.may_enter(split):
                value = orjson.loads(own[0].slices_json or "{}").get(by_slice, "") if by_slice else ""
                lot = sha256(f"{seed}:{min(row.key for row in own)}".encode())
                strata[own[0].reference, value].append((lot, len(own), bundle))
        if not strata:
            raise Refused(
                "No row can be drawn. Development rows that have been frozen, or whose verdicts someone has had in "
                "hand, stay development rows. Add fresh rows first."
            )
        if by_slice and not any(value for _, value in strata):
            raise Refused(f"None of the rows that can be drawn has the slice “{by_slice}”.", "by_slice")
        # What rounding leaves over in one stratum carries into the next, so that the total is right.
        chosen, owed = [], 0.0
        for _, members in sorted(strata.items()):
            owed += share / 100 * sum(size for _, size, _ in members)
            for _, size, bundle in sorted(members, key=lambda member: member[0]):
                if owed >= size / 2:
                    chosen.append(bundle)
                    owed -= size
        if not chosen:
            raise Refused(f"{share}% of these rows comes to no whole row or group. Choose a larger share.", "share")
        moved = _move(change, chosen, split)
        change.about(target, split=split, rows=moved, share=share, seed=seed, by_slice=by_slice)
    return moved


def _move(change: Change, bundles: Sequence[Bundle], split: str) -> int:
    ids, moved = [row.pk for bundle in bundles for row in bundle.rows if row.split != split], 0
    for batch in in_batches(ids):
        entries = Entry.objects.filter(pk__in=batch)
        if split not in SEALED:
            # Leaving a sealed split is a reveal, and moving back doesn't undo it.
            entries.filter(split__in=SEALED, revealed=None).update(revealed=change.event_id)
        # A random sample keeps its rows, wherever their twins go.
        moved += entries.exclude(set__closed=True, split=Split.AUDIT).update(split=str(split))
    return moved
