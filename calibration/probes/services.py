"""Starting probes, and taking an external judge's verdicts on them."""

from django.db import transaction
from django.db.models import Max

from calibration.probes import files
from calibration.probes.kinds import DESIGNS
from calibration.probes.models import Probe
from calibration.probes.planning import Asked, plan
from calibration.records.models import Record
from calibration.runs.costs import usual_cap
from calibration.runs.models import Run, Verdict, answer_columns
from calibration.runs.turns import connection_for
from labelling.exposure.door import Door
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import lock_team, record
from registry.jobs.models import Job
from registry.jobs.services import latest_job, start_job
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

PROBE_JOB = "probe"


def start_probe(actor: Membership, found: Record, asked: Asked, cap: float | None = None) -> Probe:
    """Without a `cap`, a judge that runs here gets the usual one."""
    calibration = found.calibration
    judge, version = calibration.judge, calibration.judge_version
    require(actor, Can.EDIT, judge.project)
    planned = plan(Door(actor, judge.rubric), found, asked)
    probe = Probe(
        record=found, kind=asked.kind, options_json=canonical(planned.options), rows_json=canonical(planned.row_ids)
    )
    with record(actor, "probe.started") as change:
        if DESIGNS[asked.kind].variants:
            connection = connection_for(version)
            url = connection.url if connection else ""
            probe.run = change.add(Run(judge_version=version, imported=version.is_external, url=url))
        probe.number = (found.probes.aggregate(last=Max("number"))["last"] or 0) + 1
        change.add(probe)
        change.about(judge, calibration=calibration.number, probe=probe.number, fault=str(asked.kind))
        if not probe.is_external:
            _start_job(actor, probe, cap or usual_cap(planned.expected))
    return probe


def job_of(probe: Probe) -> Job | None:
    return latest_job(PROBE_JOB, probe.pk)


@transaction.atomic
def resume_probe(actor: Membership, probe: Probe, cap: float | None = None) -> None:
    """Go on where it stopped, and try its errors again. Here, no `cap` means none."""
    require(actor, Can.EDIT, probe.record.calibration.judge.project)
    lock_team(actor.team)
    job = job_of(probe)
    if not job or job.is_open or job.state == Job.State.DONE:
        raise Refused("This probe has not stopped short, so there is nothing to resume.")
    _start_job(actor, probe, cap)


def return_verdicts(actor: Membership, probe: Probe, name: str, data: bytes) -> None:
    """All at once, and only once, so that no verdict can be mended after a look at the result."""
    calibration = probe.record.calibration
    require(actor, Can.EDIT, calibration.judge.project)
    if not (probe.run and probe.is_external):
        raise Refused("This probe takes no file: it is worked out here.")
    calls, answers, reasons = zip(*files.read_verdicts(probe, name, data), strict=True)
    with record(actor, "probe.answered") as change:
        if probe.run.verdicts.exists():
            raise Refused("This probe has its verdicts already, and they can't be replaced.")
        change.about(calibration.judge, calibration=calibration.number, probe=probe.number, verdicts=len(calls))
        change.add_many(
            Verdict,
            run_id=probe.run_id,
            item_id=[call.item for call in calls],
            variant=[call.variant for call in calls],
            content=[reason and canonical({"reasoning": reason}) for reason in reasons],
            **answer_columns(list(answers)),
        )
        _start_job(actor, probe, None)


def _start_job(actor: Membership, probe: Probe, cap: float | None) -> None:
    version, given = probe.record.calibration.judge_version, {}
    if probe.run and not probe.is_external:
        connection, last = connection_for(version), probe.run.verdicts.aggregate(last=Max("id"))["last"]
        given = {"connection": connection and connection.pk, "cap": cap, "retry_before": last or 0}
    start_job(actor, PROBE_JOB, probe.pk, version.judge.project, f"Probing {version} for {probe.kind}", **given)
