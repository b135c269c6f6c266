"""Starting calibrations, and finding them."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet

from calibration.bars.models import BarVersion
from calibration.bars.services import check_conditions
from calibration.records.models import Calibration, Record
from calibration.records.references import check_reference
from calibration.runs.costs import estimate_run, estimate_runs, totals, usual_cap
from calibration.runs.models import Run
from calibration.runs.turns import connection_for
from calibration.runs.verdicts import imported_run
from labelling.labels.counting import mean_the_same
from labelling.sets.models import Set, SetVersion
from registry.errors import Refused
from registry.history.chain import Change, lock_team, record
from registry.jobs.models import Job
from registry.jobs.services import latest_job, start_job
from registry.judges.models import JudgeVersion
from registry.rubrics.models import RubricVersion
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

RECORD_JOB, FREEZE_FIRST_JOB = "record", "freeze-and-calibrate"
_SMALLEST_CAP = 0.0001


def with_pins(calibrations: QuerySet[Calibration]) -> QuerySet[Calibration]:
    """With all that a list shows, and without the bulky result."""
    pins = (
        "judge__project__team",
        "judge_version__rubric_version",
        "judge_version__judge",
        "set_version__set",
        "bar_version__bar",
    )
    return calibrations.select_related(*pins, "record", "run", "event__actor").defer("record__result_json")


def start_calibration(
    actor: Membership,
    version: JudgeVersion,
    rows: SetVersion,
    split: str,
    bar: BarVersion,
    cap: float | None = None,
    run: Run | None = None,
    reference: Record | None = None,
) -> Calibration:
    """Without a `cap`, a judge that runs here gets the usual one. With a `run`, only its errors are called again.

    With a `reference`, the verdicts of that record's judge version take the place of people's labels.
    """
    judge = version.judge
    require(actor, Can.EDIT, judge.project)
    _check_fit(version, rows.set, rows.rubric_version, bar, reference)
    if split not in rows.splits:
        raise Refused(f"{rows} has no {split} rows. It has: {', '.join(rows.splits)}.", "split")
    if not (reference or rows.splits[split]["references"]):
        raise Refused(f"None of the {split} rows of {rows} has a reference label. Label them first.", "set")
    calibration = Calibration(
        judge=judge, judge_version=version, set_version=rows, split=split, bar_version=bar, reference=reference
    )
    given = _first_options(calibration, cap)
    with record(actor, "calibration.started") as change:
        calibration.run = run or _run_for(change, calibration, version)
        if reference:
            earlier = run and run.calibrations.filter(reference=reference, set_version=rows).order_by("id").last()
            standing_in = reference.calibration.judge_version
            calibration.reference_run = earlier.reference_run if earlier else _run_for(change, calibration, standing_in)
        calibration.number = (judge.calibrations.aggregate(last=Max("number"))["last"] or 0) + 1
        change.add(calibration)
        change.about(
            judge, calibration=calibration.number, version=version.number, bar=bar.bar.name, bar_version=bar.number
        )
        _start_measuring(actor, calibration, given)
    return calibration


def calibrate_current_rows(
    actor: Membership,
    versions: Sequence[JudgeVersion],
    target: Set,
    split: str,
    bar: BarVersion,
    cap: float | None = None,
    reference: Record | None = None,
) -> Job:
    """Freeze the set, unless its newest version is up to date, and calibrate each judge version on it."""
    require(actor, Can.EDIT, target.project)
    for version in versions:
        _check_fit(version, target, target.rubric_version, bar, reference)
    given = {"versions": [version.pk for version in versions], "split": split, "bar": bar.pk, "cap": cap}
    given["reference"] = reference and reference.pk
    return start_job(actor, FREEZE_FIRST_JOB, target.pk, target.project, f"Freezing {target}", **given)


def job_of(calibration: Calibration) -> Job | None:
    return latest_job(RECORD_JOB, calibration.pk)


@transaction.atomic
def resume(actor: Membership, calibration: Calibration, cap: float | None = None) -> None:
    """Go on where it stopped, and try its errors again. Here, no `cap` means none."""
    require(actor, Can.EDIT, calibration.judge.project)
    lock_team(actor.team)
    job = job_of(calibration)
    if job and (job.is_open or job.state == Job.State.DONE):
        raise Refused("This calibration has not stopped short, so there is nothing to resume.")
    _start_measuring(actor, calibration, _first_options(calibration, cap) | {"cap": cap})


@transaction.atomic
def retry_errors(actor: Membership, done: Calibration) -> Calibration:
    """A record is written once, so the retry is a new calibration that keeps every other verdict of the run."""
    require(actor, Can.EDIT, done.judge.project)
    lock_team(actor.team)
    if done.run.imported or not hasattr(done, "record") or not done.record.summary["errors"]:
        raise Refused("This calibration has no failed calls to retry.")
    if later := done.run.calibrations.filter(pk__gt=done.pk).order_by("id").last():
        raise Refused(f"Its errors were retried already, in calibration {later.number}.")
    return start_calibration(
        actor,
        done.judge_version,
        done.set_version,
        done.split,
        done.bar_version,
        run=done.run,
        reference=done.reference,
    )


def go_on_after_reference(job: Job, calibration: Calibration) -> None:
    """Start the judge's own calls, with what the reference's have left of the cap."""
    assert calibration.reference_run
    cap, spent = job.given["cap"], totals(calibration.reference_run.verdicts.all())["cost"] or 0
    left = cap and max(cap - spent, _SMALLEST_CAP)
    _start_measuring(job.actor, calibration, _run_options(calibration, calibration.judge_version, left) | {"cap": left})


def _first_options(calibration: Calibration, cap: float | None) -> dict[str, Any]:
    """A job holds one connection, so a reference that runs here gets a job of its own. One cap covers both."""
    version = calibration.judge_version
    standing_in = calibration.reference.calibration.judge_version if calibration.reference else None
    if not standing_in or standing_in.is_external:
        return _run_options(calibration, version, cap)
    cap = cap or usual_cap(estimate_runs([standing_in, version], calibration.rows_to_judge))
    return _run_options(calibration, standing_in, cap) | {"cap": cap, "reference_first": True}


def _run_options(calibration: Calibration, version: JudgeVersion, cap: float | None) -> dict[str, Any]:
    if version.is_external:
        return {}
    connection, expected = connection_for(version), estimate_run(version, calibration.rows_to_judge)
    return {"connection": connection and connection.pk, "cap": cap or usual_cap(expected), "calls": expected.calls}


def _start_measuring(actor: Membership, calibration: Calibration, given: dict[str, Any]) -> None:
    run = (given.get("reference_first") and calibration.reference_run) or calibration.run
    retry_before = run.verdicts.aggregate(last=Max("id"))["last"] if "calls" in given else None
    verb = "Measuring" if run == calibration.run else "Asking the reference,"
    title, project = f"{verb} {run.judge_version}", calibration.judge.project
    start_job(actor, RECORD_JOB, calibration.pk, project, title, retry_before=retry_before or 0, **given)


def _run_for(change: Change, calibration: Calibration, version: JudgeVersion) -> Run:
    if not version.is_external:
        connection = connection_for(version)
        return change.add(Run(judge_version=version, imported=False, url=connection.url if connection else ""))
    run = imported_run(version)
    if not run or not run.verdicts.filter(item__in=calibration.rows.values("item")).exists():
        where = f"any {calibration.split} row of {calibration.set_version}"
        raise Refused(f"{version} has no verdict on {where}. Import its verdicts first.", "set")
    return run


def _check_fit(
    version: JudgeVersion, target: Set, labelled_under: RubricVersion, bar: BarVersion, reference: Record | None
) -> None:
    rubric, wording = version.judge.rubric, version.rubric_version
    for field, owner in (("set", target), ("bar", bar.bar)):
        if owner.rubric_id != rubric.pk:
            raise Refused(f"The {field} {owner} belongs to another rubric than the judge's, which is {rubric}.", field)
    if reference:
        check_reference(version, reference)
        _check_usable(reference.calibration.judge_version, target)
    elif not mean_the_same(wording, labelled_under):
        raise Refused(
            f"The judge reads version {wording.number} of the rubric, and the labels were given under version "
            f"{labelled_under.number}. If both mean the same, carry the labels over. If not, label the rows again.",
            "carry_over",
        )
    check_conditions(bar.conditions, version.scale)
    _check_usable(version, target)


def _check_usable(version: JudgeVersion, target: Set) -> None:
    if version.is_external:
        if not imported_run(version):
            raise Refused(f"{version} has no verdicts yet. Import them first.", "version")
    elif missing := [name for name in version.method.fields if name not in target.fields]:
        held = ", ".join(target.fields) or "none"
        raise Refused(f"The judge reads the field “{missing[0]}”, which {target} lacks. Its fields: {held}.", "set")
    else:
        connection_for(version)
