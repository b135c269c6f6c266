"""What pages and the API both offer around starting a calibration: a preset for a bar, and a set as it stands."""

from django.db import transaction

from calibration.bars.models import Bar, BarVersion
from calibration.bars.services import bar_from_preset
from calibration.judging.estimates import Estimate
from calibration.records.models import Calibration, Record, labelled
from calibration.records.services import calibrate_current_rows, start_calibration
from calibration.runs.costs import estimate_run, estimate_runs
from calibration.stats.bars import Preset
from labelling.labels.counting import State, mean_the_same
from labelling.sets import services as sets
from labelling.sets.models import Set, SetVersion
from registry.history.versions import newest
from registry.jobs.models import Job
from registry.judges.models import JudgeVersion
from registry.teams.models import Membership


@transaction.atomic
def calibrate(
    actor: Membership,
    version: JudgeVersion,
    set: Set | SetVersion,
    split: str,
    bar: Bar | BarVersion | Preset,
    carry_over: bool = False,
    cap: float | None = None,
    reference: Record | None = None,
) -> Calibration | Job:
    """A job where the set has to be frozen first."""
    if isinstance(bar, Preset):
        bar = bar_from_preset(actor, version.judge.rubric, bar.key)
    elif isinstance(bar, Bar):
        bar = newest(bar.versions)
    older, newer = sorted([set.rubric_version, version.rubric_version], key=lambda each: each.number)
    if carry_over and older.rubric_id == newer.rubric_id and not mean_the_same(older, newer):
        sets.carry_over(actor, older, newer)
    if isinstance(set, SetVersion):
        return start_calibration(actor, version, set, split, bar, cap, reference=reference)
    return calibrate_current_rows(actor, [version], set, split, bar, cap, reference)


def expected(version: JudgeVersion, rows: Set | SetVersion, split: str, reference: Record | None = None) -> Estimate:
    if reference:
        every_row = (rows.rows if isinstance(rows, SetVersion) else rows.entries).filter(split=split)
        return estimate_runs([reference.calibration.judge_version, version], every_row)
    if version.is_external:
        return Estimate(0, 0.0)
    if isinstance(rows, SetVersion):
        return estimate_run(version, labelled(rows.rows.filter(split=split)))
    return estimate_run(version, rows.entries.filter(split=split).exclude(state=State.UNLABELLED))
