"""Starting calibrations, and finding them."""

from collections.abc import Sequence

from django.db.models import Max, QuerySet

from calibration.bars.models import BarVersion
from calibration.bars.services import check_conditions
from calibration.records.models import Calibration
from calibration.runs.models import Run
from calibration.runs.verdicts import imported_run
from labelling.labels.counting import mean_the_same
from labelling.sets.models import Set, SetVersion
from registry.errors import Refused
from registry.history.chain import record
from registry.jobs.models import Job
from registry.jobs.services import latest_job, start_job
from registry.judges.models import JudgeVersion
from registry.rubrics.models import RubricVersion
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

RECORD_JOB, FREEZE_FIRST_JOB = "record", "freeze-and-calibrate"


def with_pins(calibrations: QuerySet[Calibration]) -> QuerySet[Calibration]:
    """With all that a list shows, and without the bulky result."""
    pins = ("judge__project__team", "judge_version__rubric_version", "set_version__set", "bar_version__bar")
    return calibrations.select_related(*pins, "record", "run", "event__actor").defer("record__result_json")


def start_calibration(
    actor: Membership, version: JudgeVersion, rows: SetVersion, split: str, bar: BarVersion
) -> Calibration:
    judge = version.judge
    require(actor, Can.EDIT, judge.project)
    _check_fit(version, rows.set, rows.rubric_version, bar)
    if split not in rows.splits:
        raise Refused(f"{rows} has no {split} rows. It has: {', '.join(rows.splits)}.", "split")
    if not rows.splits[split]["references"]:
        raise Refused(f"None of the {split} rows of {rows} has a reference label. Label them first.", "set")
    with record(actor, "calibration.started") as change:
        run = _run_for(version)
        number = (judge.calibrations.aggregate(last=Max("number"))["last"] or 0) + 1
        calibration = Calibration(
            judge=judge, number=number, judge_version=version, run=run, set_version=rows, split=split, bar_version=bar
        )
        if not run.verdicts.filter(item__in=calibration.rows.values("item")).exists():
            raise Refused(f"{version} has no verdict on any {split} row of {rows}. Import its verdicts first.", "set")
        change.add(calibration)
        change.about(judge, calibration=number, version=version.number, bar=bar.bar.name, bar_version=bar.number)
        _start_measuring(actor, calibration)
    return calibration


def calibrate_current_rows(
    actor: Membership, versions: Sequence[JudgeVersion], target: Set, split: str, bar: BarVersion
) -> Job:
    """Freeze the set, unless its newest version is up to date, and calibrate each judge version on it."""
    require(actor, Can.EDIT, target.project)
    for version in versions:
        _check_fit(version, target, target.rubric_version, bar)
        _run_for(version)
    given = {"versions": [version.pk for version in versions], "split": split, "bar": bar.pk}
    return start_job(actor, FREEZE_FIRST_JOB, target.pk, target.project, f"Freezing {target}", **given)


def job_of(calibration: Calibration) -> Job | None:
    return latest_job(RECORD_JOB, calibration.pk)


def resume(actor: Membership, calibration: Calibration) -> None:
    require(actor, Can.EDIT, calibration.judge.project)
    job = job_of(calibration)
    if job and (job.is_open or job.state == Job.State.DONE):
        raise Refused("This calibration has not stopped short, so there is nothing to resume.")
    _start_measuring(actor, calibration)


def _start_measuring(actor: Membership, calibration: Calibration) -> None:
    start_job(actor, RECORD_JOB, calibration.pk, calibration.judge.project, f"Measuring {calibration.judge_version}")


def _run_for(version: JudgeVersion) -> Run:
    if run := imported_run(version):
        return run
    raise Refused(f"{version} has no verdicts yet. Import them first.", "version")


def _check_fit(version: JudgeVersion, target: Set, labelled_under: RubricVersion, bar: BarVersion) -> None:
    rubric, wording = version.judge.rubric, version.rubric_version
    for field, owner in (("set", target), ("bar", bar.bar)):
        if owner.rubric_id != rubric.pk:
            raise Refused(f"The {field} {owner} belongs to another rubric than the judge's, which is {rubric}.", field)
    if not mean_the_same(wording, labelled_under):
        raise Refused(
            f"The judge reads version {wording.number} of the rubric, and the labels were given under version "
            f"{labelled_under.number}. If both mean the same, carry the labels over. If not, label the rows again.",
            "carry_over",
        )
    check_conditions(bar.conditions, version.scale)
