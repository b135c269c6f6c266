"""What an approval covers, and what always goes to a person."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from calibration.records.models import Record
from registry.errors import Refused
from registry.judges.method import Basis
from registry.judges.models import JudgeVersion
from registry.rubrics.wording import Criterion

_NOT_OF_ITEMS = ("criterion",)


@dataclass(frozen=True)
class Scope:
    slices: dict[str, list[str]]
    threshold: float | str | None = None
    """A verdict with less confidence goes to a person. So does "cannot judge", always."""
    to_person: str = ""
    """What else always goes to a person, in words."""
    person_checks: list[str] = field(default_factory=list)
    """The keys of the hard safety rules that a person checks on every item."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def slices_held(record: Record) -> dict[str, list[str]]:
    return {
        name: [value for value, part in values.items() if part["figures"]["compared"]["value"]]
        for name, values in record.result["slices"].items()
        if name not in _NOT_OF_ITEMS
    }


def certified_thresholds(record: Record) -> dict[float, float | str]:
    """By the disagreement that each tolerates, the strictest first."""
    certified = record.result.get("confidence", {}).get("certified", [])
    return {each["tolerated"]: each["threshold"] for each in certified if each["threshold"] is not None}


def unguarded_rules(version: JudgeVersion) -> list[Criterion]:
    """The hard safety rules that no check in code decides."""
    runs_checks = version.method.basis == Basis.CRITERIA
    return [
        each for each in version.rubric_version.wording.criteria if each.safety and not (each.check and runs_checks)
    ]


def scope_for(
    record: Record,
    slices: Mapping[str, Sequence[str]] | None = None,
    tolerated: float | None = None,
    to_person: str = "",
    person_checks: Sequence[str] = (),
) -> Scope:
    """By default, all the slices that the record measured, with no confidence threshold."""
    held, thresholds = slices_held(record), certified_thresholds(record)
    for name, values in (slices or {}).items():
        if unmeasured := [value for value in values if value not in held.get(name, ())]:
            raise Refused(f"The record measured no row where {name} is {unmeasured[0]}.", "slices")
    if tolerated is not None and tolerated not in thresholds:
        raise Refused("The record certifies no confidence threshold for that rate.", "tolerated")
    rules = unguarded_rules(record.calibration.judge_version)
    if left := [rule for rule in rules if rule.key not in person_checks]:
        raise Refused(
            f"“{left[0].question}” is a hard safety rule. It needs a check in code or a person, not the judge alone.",
            "person_checks",
        )
    covered = held | {name: list(values) for name, values in (slices or {}).items() if name in held}
    return Scope(covered, thresholds.get(tolerated or 0), to_person, [rule.key for rule in rules])
