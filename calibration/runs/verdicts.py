"""Reading a run's verdicts in bulk. Never shown without `labelling.exposure`."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from calibration.runs.models import ANSWER_COLUMNS, Run, Verdict, answer_of
from registry.history.bulk import in_batches
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import Answer


class Call(NamedTuple):
    item: int
    variant: str
    repeat: int = 0


class Attempt(NamedTuple):
    id: int
    number: int
    answer: Answer


def imported_run(version: JudgeVersion) -> Run | None:
    return version.runs.filter(imported=True).first()


def last_attempts(verdicts: QuerySet[Verdict], item_ids: Sequence[int]) -> dict[Call, Attempt]:
    found = {}
    for batch in in_batches(item_ids):
        rows = (
            verdicts.filter(item__in=batch).order_by("id").values_list(*Call._fields, "id", "attempt", *ANSWER_COLUMNS)
        )
        for item, variant, repeat, pk, attempt, *answer in rows:
            found[Call(item, variant, repeat)] = Attempt(pk, attempt, answer_of(*answer))
    return found
