"""Reading a run's verdicts in bulk. Never shown without `labelling.exposure`."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from calibration.judging.consensus import consensus
from calibration.runs.models import ANSWER_COLUMNS, ORDINARY, SWAPPED, Run, Verdict, answer_of
from calibration.stats.rows import settle
from registry.history.bulk import in_batches
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import NO_ANSWER, Answer
from registry.rubrics.scales import Scale


class Call(NamedTuple):
    item: int
    variant: str
    repeat: int = 0


class Attempt(NamedTuple):
    id: int
    number: int
    answer: Answer


def imported_run(version: JudgeVersion) -> Run | None:
    """The first. Later ones are those of probes, which start from a record of the first."""
    return version.runs.filter(imported=True).order_by("id").first()


def last_attempts(verdicts: QuerySet[Verdict], item_ids: Sequence[int]) -> dict[Call, Attempt]:
    found = {}
    for batch in in_batches(item_ids):
        rows = (
            verdicts.filter(item__in=batch).order_by("id").values_list(*Call._fields, "id", "attempt", *ANSWER_COLUMNS)
        )
        for item, variant, repeat, pk, attempt, *answer in rows:
            found[Call(item, variant, repeat)] = Attempt(pk, attempt, answer_of(*answer))
    return found


def agreed_answer(
    scale: Scale, attempts: dict[Call, Attempt], item: int, variant: str, repeats: range
) -> tuple[int | None, Answer, bool]:
    """The id of a verdict that speaks for an item's repeats, their consensus, and whether they differed."""
    found = [attempts.get(Call(item, variant, repeat)) for repeat in repeats]
    answer, unstable = consensus(scale, [attempt.answer if attempt else NO_ANSWER for attempt in found])
    made = [attempt for attempt in found if attempt]
    alike = [attempt for attempt in made if attempt.answer.value == answer.value] or made
    return alike[0].id if alike else None, answer, unstable


def settled_answers(version: JudgeVersion, verdicts: QuerySet[Verdict], item_ids: Sequence[int]) -> dict[int, Answer]:
    """Each item's one answer, over its repeats and both orders."""
    attempts, repeats = last_attempts(verdicts, item_ids), range(version.method.repeats)
    both_orders, scale = any(call.variant == SWAPPED for call in attempts), version.scale

    def of(item: int, order: str) -> Answer:
        return agreed_answer(scale, attempts, item, order, repeats)[1]

    return {item: settle(of(item, ORDINARY), of(item, SWAPPED) if both_orders else None) for item in item_ids}
