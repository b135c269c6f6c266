"""What a set of this size can show, and how many more labels each of its rubric's bars needs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import orjson
from django.db.models import Count

from calibration.bars.models import BarVersion
from calibration.stats.bars import Condition
from labelling.exposure.door import Door
from labelling.items.splits import Split
from labelling.sets.models import Set
from registry.history.versions import newest
from registry.rubrics.scales import Scale
lazy from calibration.stats.binomial import rows_to_tell, upper_bound

_RESTS_ON = {
    **dict.fromkeys(("false_pass_rate", "reference_fails"), "fails"),
    **dict.fromkeys(("false_fail_rate", "reference_passes"), "passes"),
    **dict.fromkeys(("labelled", "compared", "agreement", "within_one", "coverage", "abstention_rate"), "rows"),
}
_COUNTS = ("reference_fails", "reference_passes", "labelled", "compared")
_Groups = list[tuple[str, dict[str, str], int]]


def reach_of(door: Door, target: Set) -> list[dict[str, Any]]:
    """For each split. All of it is the best case: a judge that makes no mistake, on rows that are independent."""
    scale = target.rubric_version.scale
    groups: defaultdict[str, _Groups] = defaultdict(list)
    labelled = door.not_owed(target.entries.exclude(reference=""))
    for split, reference, slices, rows in labelled.values_list("split", "reference", "slices_json").annotate(
        Count("id")
    ):
        groups[split].append((reference, orjson.loads(slices or "{}"), rows))
    bars = [newest(bar.versions) for bar in target.rubric.bars.filter(archived=False).order_by("id")]
    found = []
    for split in filter(groups.__contains__, Split):
        have = _have(scale, groups[split])
        rates = {"false_pass_rate": "fails", "false_fail_rate": "passes"} if scale.passing else {"error_rate": "rows"}
        found.append(
            {
                "split": split,
                **{kind: have[kind] for kind in ("rows", "passes", "fails")},
                "could_hide": {rate: upper_bound(0, have[kind]) for rate, kind in rates.items()},
                "bars": [{"bar": bar.bar.name, "needs": list(_needs(bar, scale, groups[split]))} for bar in bars],
            }
        )
    return found


def _have(scale: Scale, groups: _Groups, name: str = "", value: str = "") -> Counter[str]:
    have = Counter[str]()
    for reference, slices, rows in groups:
        if not name or slices.get(name) == value:
            have["rows"] += rows
            if scale.passing:
                have["passes" if reference in scale.passing else "fails"] += rows
    return have


def _needs(bar: BarVersion, scale: Scale, groups: _Groups) -> Iterator[dict[str, Any]]:
    most: dict[tuple[str, str, str], tuple[int, Condition]] = {}
    for condition in bar.conditions:
        if rows := _rows_for(condition):
            key = (_RESTS_ON[condition.figure], condition.slice_name, condition.slice_value)
            most[key] = max(most.get(key, (0, condition)), (rows, condition), key=lambda each: each[0])
    for (kind, name, value), (rows, condition) in most.items():
        if (more := rows - _have(scale, groups, name, value)[kind]) > 0:
            yield {"more": more, "of": kind, "condition": str(condition)}


def _rows_for(condition: Condition) -> int | None:
    if condition.figure in _COUNTS:
        return int(condition.limit) if condition.at_least else None
    if condition.figure in _RESTS_ON and condition.bound:
        return rows_to_tell(float(condition.at_least), condition.limit)
    return None
