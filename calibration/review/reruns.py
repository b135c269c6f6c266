"""Does it reproduce? Judging one row again."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from calibration.records.models import Record, RecordRow
from calibration.review.models import Rerun
from calibration.runs.models import ORDINARY, SWAPPED, Run, Verdict
from calibration.runs.runner import orders_of
from calibration.runs.turns import connection_for
from calibration.runs.verdicts import Attempt, Call, agreed_answer
from calibration.stats.rows import settle
from registry.errors import Refused
from registry.history.chain import record as recording
from registry.jobs.models import Job
from registry.jobs.services import start_job
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

RERUN_JOB = "rerun"


def start_rerun(actor: Membership, record: Record, row: RecordRow) -> Job:
    """`row` is one that the door admitted."""
    calibration, version = record.calibration, record.calibration.judge_version
    require(actor, Can.EDIT, calibration.judge.project)
    if version.is_external:
        raise Refused("This judge runs elsewhere. Run the row again there, and say what you found with its cause.")
    connection = connection_for(version)
    with recording(actor, "cause.rerun") as change:
        change.about(calibration.judge, calibration=calibration.number)
        run = change.add(Run(judge_version=version, imported=False, url=connection.url if connection else ""))
        rerun = change.add(Rerun(judge_version=version, row=row, item_id=row.row.item_id, run=run))
        given: dict[str, Any] = {"connection": connection.pk if connection else None, "brief": True}
        given["back"] = calibration.url("record-row", row.pk)
        return start_job(actor, RERUN_JOB, rerun.pk, calibration.judge.project, "Judging a row again", **given)


def rerun_values(record: Record, rows: Sequence[RecordRow]) -> dict[int, list[str]]:
    """By item, what each rerun of this judge version said. One that gave no verdict is left out."""
    version = record.calibration.judge_version
    runs = dict(
        version.reruns.filter(item__in=[each.row.item_id for each in rows]).order_by("id").values_list("run", "item")
    )
    attempts: defaultdict[int, dict[Call, Attempt]] = defaultdict(dict)
    for verdict in Verdict.objects.filter(run__in=runs).defer("content").order_by("id"):
        call = Call(verdict.item_id, verdict.variant, verdict.repeat)
        attempts[verdict.run_id][call] = Attempt(verdict.pk, verdict.attempt, verdict.answer)
    values = defaultdict(list)
    for run, item in runs.items():
        repeats = range(version.method.repeats)
        answers = {
            order: agreed_answer(version.scale, attempts[run], item, order, repeats)[1] for order in orders_of(version)
        }
        if value := settle(answers[ORDINARY], answers.get(SWAPPED)).value:
            values[item].append(value)
    return dict(values)


def reproduces(value: str, again: Sequence[str]) -> bool:
    """Most reruns must agree, so that asking until one does gains nothing."""
    return 2 * again.count(value) > len(again)
