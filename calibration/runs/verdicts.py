"""Reading a run's verdicts in bulk. Never shown without `labelling.exposure`."""

from collections.abc import Sequence

from django.db.models import QuerySet

from calibration.runs.attempts import ATTEMPT_COLUMNS, Attempt, Call, agreed_answer, last_of, settled
from calibration.runs.models import Run, Verdict
from registry.history.bulk import among, in_batches
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import Answer

__all__ = ["Attempt", "Call", "agreed_answer", "imported_run", "last_attempts", "settled_answers"]


def imported_run(version: JudgeVersion) -> Run | None:
    """The first. Later ones are those of probes, which start from a record of the first."""
    return version.runs.filter(imported=True).order_by("id").first()


def last_attempts(verdicts: QuerySet[Verdict], item_ids: Sequence[int]) -> dict[Call, Attempt]:
    found: dict[Call, Attempt] = {}
    for batch in in_batches(item_ids):
        found |= last_of(verdicts.filter(item__in=among(batch)).order_by("id").values_list(*ATTEMPT_COLUMNS))
    return found


def settled_answers(version: JudgeVersion, verdicts: QuerySet[Verdict], item_ids: Sequence[int]) -> dict[int, Answer]:
    return settled(version.scale, last_attempts(verdicts, item_ids), item_ids, range(version.method.repeats))
