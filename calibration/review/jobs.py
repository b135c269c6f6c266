import asyncio
import time

from calibration.judging.caller import complete
from calibration.judging.failures import StopRun
from calibration.review import suggesting
from calibration.review.models import Rerun, Suggestion
from calibration.review.reruns import RERUN_JOB
from calibration.runs.runner import calls_for, make_calls
from calibration.runs.turns import taking_turn
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.jobs.worker import Lease, handles


@handles(RERUN_JOB)
def _rerun(lease: Lease) -> None:
    rerun = Rerun.objects.get(pk=lease.job.target)
    make_calls(lease, rerun.run, calls_for(rerun.judge_version, [rerun.item_id]))
    with lease.finishing():
        lease.leave(page=rerun.row.record.calibration.url("record-row", rerun.row_id))


@handles(suggesting.SUGGESTION_JOB)
def _draft(lease: Lease) -> None:
    suggestion, model = Suggestion.objects.get(pk=lease.job.target), lease.job.given["model"]
    record = suggestion.record
    wording = record.calibration.judge_version.rubric_version.wording
    instructions = suggesting.INSTRUCTIONS.format(parts=", ".join(suggesting.parts_of(wording)))
    with taking_turn(lease) as turn:
        assert turn.endpoint
        material = suggesting.material(record, suggesting.rows_to_read(lease.job.actor, record))
        time.sleep(turn.wait_before_call())
        try:
            reply = asyncio.run(complete(turn.endpoint, model, instructions, material))
        except StopRun as failure:
            raise Refused(str(failure)) from None
    draft = suggesting.read_draft(reply, wording) | {"model": model}
    with lease.finishing():
        Suggestion.objects.filter(pk=suggestion.pk).update(draft_json=canonical(draft))
        lease.leave(page=record.calibration.url("suggestion", suggestion.pk))
