"""From stored verdicts to each item's answer. No Django here, so that a bundle is checked by the same code."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from calibration.judging.consensus import consensus
from calibration.stats.rows import settle
from registry.judges.outcomes import NO_ANSWER, Answer, Outcome
from registry.rubrics.scales import Scale

ORDINARY, SWAPPED = "", "swapped"
"""Variants. Any other is a probe's, and ends in `SWAPPED` where the order is."""

ANSWER_COLUMNS = ("outcome", "value", "confidence", "band", "score")
ATTEMPT_COLUMNS = ("item_id", "variant", "repeat", "id", "attempt", *ANSWER_COLUMNS)
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}


class Call(NamedTuple):
    item: int
    variant: str
    repeat: int = 0


class Attempt(NamedTuple):
    id: int
    number: int
    answer: Answer


@lru_cache(4096)
def answer_of(outcome: str, value: str, confidence: float | None, band: str, score: float | None) -> Answer:
    """Verdicts that answer alike share one, which spares memory."""
    return Answer(_OUTCOMES[outcome], value, band or confidence, score)


def last_of(verdicts: Iterable[Sequence[Any]]) -> dict[Call, Attempt]:
    """Each call's last attempt, from `ATTEMPT_COLUMNS` in the order of their ids."""
    return {
        Call(item, variant, repeat): Attempt(pk, attempt, answer_of(*answer))
        for item, variant, repeat, pk, attempt, *answer in verdicts
    }


def agreed_answer(
    scale: Scale, attempts: dict[Call, Attempt], item: int, variant: str, repeats: range
) -> tuple[int | None, Answer, bool]:
    """The id of a verdict that speaks for an item's repeats, their consensus, and whether they differed."""
    found = [attempts.get(Call(item, variant, repeat)) for repeat in repeats]
    answer, unstable = consensus(scale, [attempt.answer if attempt else NO_ANSWER for attempt in found])
    made = [attempt for attempt in found if attempt]
    alike = [attempt for attempt in made if attempt.answer.value == answer.value] or made
    return alike[0].id if alike else None, answer, unstable


def settled(scale: Scale, attempts: dict[Call, Attempt], items: Iterable[int], repeats: range) -> dict[int, Answer]:
    """Each item's one answer, over its repeats and both orders."""
    both_orders = any(call.variant == SWAPPED for call in attempts)

    def of(item: int, order: str) -> Answer:
        return agreed_answer(scale, attempts, item, order, repeats)[1]

    return {item: settle(of(item, ORDINARY), of(item, SWAPPED) if both_orders else None) for item in items}
