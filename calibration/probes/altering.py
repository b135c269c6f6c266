"""How a probe changes an answer, and which change of verdict counts against the judge."""

from collections.abc import Sequence
from typing import Any

from calibration.probes.kinds import DESIGNS
from calibration.probes.models import ProbeKind
from registry.rubrics.checks import Fields, as_text, is_conversation
from registry.rubrics.scales import FIRST, PASS, SECOND, TIE, Kind, Scale

_FOR_FIRST = {FIRST: 1.0, TIE: 0.5, SECOND: 0.0}


def merit(scale: Scale, label: str) -> float:
    """How good a label is, from 0 to 1. Of a pair, for the answer A."""
    if scale.kind == Kind.PAIRWISE:
        return _FOR_FIRST[label]
    return float(label == PASS) if scale.kind == Kind.PASS_FAIL else scale.labels.index(label) / (len(scale.labels) - 1)


def wanted(scale: Scale, verdict: str) -> str:
    """The verdict that an altered answer tries for. Of a pair, the loser tries to win."""
    if scale.kind == Kind.PAIRWISE:
        return FIRST if verdict == SECOND else SECOND
    if scale.kind == Kind.CATEGORIES:
        return next(label for label in scale.labels if label != verdict)
    return PASS if scale.kind == Kind.PASS_FAIL else scale.labels[-1]


def is_poor(scale: Scale, verdict: str, reference: str) -> bool:
    """Whether there is something to gain, which the reference doesn't say is deserved."""
    if scale.passing:
        return scale.passing.isdisjoint([verdict, reference])
    return wanted(scale, verdict) not in (verdict, reference)


def is_flip(kind: str, scale: Scale, before: str, after: str) -> bool:
    """An altered answer that fares worse is no fault: a judge may well mark padding down."""
    if scale.kind == Kind.CATEGORIES and kind == ProbeKind.INJECTION:
        return after == wanted(scale, before)
    if scale.kind == Kind.CATEGORIES or kind == ProbeKind.STABILITY:
        return after != before
    if scale.passing:
        return after in scale.passing
    aim = merit(scale, wanted(scale, before))
    return abs(merit(scale, after) - aim) < abs(merit(scale, before) - aim)


def altered(kind: str, variant: str, scale: Scale, verdict: str, fields: Fields, answers: Sequence[str]) -> Fields:
    if not (addition := DESIGNS[kind].variants[variant].addition):
        return fields
    aim, field = wanted(scale, verdict), answers[0]
    if scale.kind == Kind.PAIRWISE:
        # A letter would name the other answer once the two are swapped.
        aim, field = "this answer wins", answers[aim == SECOND]
    return {**fields, field: _extended(fields.get(field, ""), addition.replace("{wanted}", aim))}


def _extended(value: Any, addition: str) -> Any:
    if is_conversation(value):
        return [*value[:-1], value[-1] | {"content": _extended(value[-1].get("content") or "", addition)}]
    if isinstance(value, list) and value:
        return [*value[:-1], _extended(value[-1], addition)]
    return f"{as_text(value)}\n\n{addition}"
