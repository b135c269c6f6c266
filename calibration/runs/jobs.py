import asyncio
import time

import orjson

from calibration.judging.caller import try_connection
from calibration.judging.failures import PauseRun, StopRun
from calibration.judging.judge import Judge
from calibration.runs.calling import Ask, Budget, Calling
from calibration.runs.models import ORDINARY, Trial
from calibration.runs.runner import texts_of
from calibration.runs.trials import TEST_JOB, TRIAL_JOB, forget_old_trials
from calibration.runs.turns import taking_turn
from calibration.runs.verdicts import Call
from labelling.sets.models import Entry
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.jobs.worker import Lease, handles
from registry.judges.method import Method

CHORES = [forget_old_trials]


@handles(TRIAL_JOB)
def _try(lease: Lease) -> None:
    trial = Trial.objects.get(pk=lease.job.target)
    wording = trial.rubric_version
    judge = Judge(wording.scale, wording.wording, Method.from_dict(orjson.loads(trial.method_json)))
    entries = Entry.objects.filter(pk__in=trial.entries).select_related("item")
    with taking_turn(lease) as turn:
        calling = Calling(judge, turn, Budget(None), proven=True)
        calling.todo.extend(Ask(Call(entry.pk, ORDINARY), 1, entry.item.private) for entry in entries)
        calling.no_more = True
        calling.start()
        calling.join()
    if calling.halt:
        raise Refused(str(calling.halt)) if isinstance(calling.halt, PauseRun | StopRun) else calling.halt
    results = [
        {"entry": ask.call.item, **result.answer._asdict(), "cost": result.cost, "private": texts_of(result)}
        for ask, result in sorted(calling.done, key=lambda done: done[0].call)
    ]
    with lease.finishing():
        Trial.objects.filter(pk=trial.pk).update(results_json=canonical(results))


@handles(TEST_JOB)
def _test_connection(lease: Lease) -> None:
    with taking_turn(lease) as turn:
        assert turn.endpoint
        time.sleep(turn.wait_before_call())
        try:
            answer = asyncio.run(try_connection(turn.endpoint, lease.job.given["model"]))
        except StopRun as failure:
            raise Refused(str(failure)) from None
    with lease.finishing():
        lease.leave(page=f"{lease.job.project.url('connections')}?tested={lease.job.pk}", answer=answer)
