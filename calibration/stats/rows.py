"""One item as the statistics see it: what people said, and what the judge said."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from registry.judges.outcomes import CONFIDENCE_BANDS, Answer, Outcome
from registry.rubrics.scales import TIE, Scale


class Row(NamedTuple):
    reference: str | None
    """As decided by `Scale.reference`."""
    labels: Sequence[tuple[str, str]]
    """A rater's name with a label or `UNCLEAR`. Where a name repeats, its last label counts."""
    answer: Answer
    swapped: Answer | None = None
    """The answer of the swapped order, mapped back to the original answers."""
    slices: Mapping[str, str] = MappingProxyType({})
    group: str = ""
    ranks: Mapping[str, int] = MappingProxyType({})
    """The rank that each ranker gave the row. The group is the query."""
    adjudicated: bool = False

    @property
    def labelled(self) -> bool:
        return self.reference is not None or self.adjudicated or bool(self.labels)


class RowKind(StrEnum):
    FALSE_PASS = "false-pass"
    FALSE_FAIL = "false-fail"
    DISAGREE = "disagree"
    AGREE = "agree"
    UNJUDGED = "unjudged"
    UNRESOLVED = "unresolved"
    UNLABELLED = "unlabelled"


def settle(answer: Answer, swapped: Answer | None) -> Answer:
    """Both orders as one verdict. Orders that differ give a tie, and one with no verdict leaves the row unjudged."""
    if swapped is None or answer.outcome != Outcome.JUDGED:
        return answer
    if swapped.outcome != Outcome.JUDGED:
        return swapped
    if answer.value != swapped.value:
        return Answer(Outcome.JUDGED, TIE)
    return answer._replace(confidence=_lesser(answer.confidence, swapped.confidence))


def _lesser(one: float | str | None, other: float | str | None) -> float | str | None:
    if isinstance(one, str) and isinstance(other, str):
        return min(one, other, key=CONFIDENCE_BANDS.index)
    if isinstance(one, int | float) and isinstance(other, int | float):
        return min(one, other)
    return other if one is None else one


def row_kind(scale: Scale, row: Row) -> RowKind:
    if row.reference is None:
        return RowKind.UNRESOLVED if row.labelled else RowKind.UNLABELLED
    verdict = settle(row.answer, row.swapped)
    if verdict.outcome != Outcome.JUDGED or verdict.value not in scale.labels:
        return RowKind.UNJUDGED
    if verdict.value == row.reference:
        return RowKind.AGREE
    judge_passes = verdict.value in scale.passing
    if judge_passes == (row.reference in scale.passing):
        return RowKind.DISAGREE
    return RowKind.FALSE_PASS if judge_passes else RowKind.FALSE_FAIL
