"""What differs between two versions of a set, row by row. Rows are only ever added."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, F, FilteredRelation, Q, QuerySet
from django.db.models.lookups import Exact

from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.sets.models import FrozenRow, SetVersion
from labelling.sets.reading import of_others, with_frozen_labels
from registry.errors import Refused

_KEPT = Q(before__isnull=False)
_RULED_ANEW = (
    Q(adjudication__gt=F("before__adjudication"))
    | Q(adjudication__lt=F("before__adjudication"))
    | (Q(adjudication__isnull=True) ^ Q(before__adjudication__isnull=True))
)


def _differs(*columns: str) -> Q:
    # A negated keyword lookup on a related row would become a subquery of its own.
    return _KEPT & ~Q(*(Exact(F(f"before__{column}"), F(column)) for column in columns))


CHANGES = {
    "added": ("Added", Q(before__isnull=True)),
    "corrected": ("Text corrected", _differs("item")),
    "moved": ("Moved to another split", _differs("split")),
    "reference": ("Reference label changed", _differs("reference")),
    "labels": ("Labels or adjudication changed", _differs("labels_json") | (_KEPT & _RULED_ANEW)),
    "details": ("Slices, group or ranks changed", _differs("slices_json", "group", "ranks_json")),
}


def _paired(door: Door, older: SetVersion, newer: SetVersion) -> QuerySet[FrozenRow]:
    if older.number >= newer.number:
        raise Refused("Compare a version with an earlier one.")
    # Given an equality, SQLite would read the whole older version for each row. A range leaves it the entry's index.
    earlier = Q(entry__frozen_rows__version__gte=older, entry__frozen_rows__version__lte=older)
    before = FilteredRelation("entry__frozen_rows", condition=earlier)
    return door.not_owed(newer.rows.order_by("id"), "entry__").alias(before=before)


def count_changes(door: Door, older: SetVersion, newer: SetVersion) -> dict[str, int]:
    counts = {f"n_{name}": Count("id", filter=test) for name, (_, test) in CHANGES.items()}
    return {name[2:]: count for name, count in _paired(door, older, newer).aggregate(**counts).items()}


def changed_rows(door: Door, older: SetVersion, newer: SetVersion, change: str = "") -> QuerySet[FrozenRow]:
    tests = [test for name, (_, test) in CHANGES.items() if change in ("", name)]
    if not tests:
        raise Refused(f"Choose a change: {', '.join(CHANGES)}.", "change")
    rows = _paired(door, older, newer).filter(Q(*tests, _connector=Q.OR))
    return door.admit(rows, "entry__").prefetch_related("item", "sample")


def with_earlier(door: Door, older: SetVersion, rows: Iterable[FrozenRow]) -> list[Any]:
    """Give each row its labels and `earlier`, the row as it was, and record that they were shown."""
    shown = with_frozen_labels(rows)
    before = older.rows.filter(entry__in=[row.entry_id for row in shown]).prefetch_related("item", "sample")
    earlier = {row.entry_id: row for row in with_frozen_labels(before)}
    for row in shown:
        row.earlier = earlier.get(row.entry_id)
    door.note({Shown.LABELS: of_others(door, [*shown, *earlier.values()])})
    return shown
