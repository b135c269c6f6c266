from typing import Any

from django.db.models import Max

from calibration.bars.models import BarVersion
from calibration.records import measuring
from calibration.records.lining import Lined, outcome_columns
from calibration.records.models import DISAGREEMENTS, Calibration, Record, RecordRow
from calibration.records.services import FREEZE_FIRST_JOB, RECORD_JOB, go_on_after_reference, start_calibration
from calibration.runs.models import Run, Verdict
from calibration.runs.runner import calls_for, make_calls
from calibration.stats.rows import RowKind, row_kind
from labelling.sets.freezing import Snapshot
from labelling.sets.models import Set
from registry.history.canonical import canonical
from registry.history.chain import record
from registry.jobs.worker import Lease, handles
from registry.judges.models import JudgeVersion
from registry.memory import without_cycle_collection
from registry.rubrics.scales import Kind

_ORDER = {kind: place for place, kind in enumerate(RowKind)}


@handles(FREEZE_FIRST_JOB)
@without_cycle_collection()
def _freeze_and_calibrate(lease: Lease) -> None:
    job = lease.job
    snapshot, bar = Snapshot(Set.objects.get(pk=job.target)), BarVersion.objects.get(pk=job.given["bar"])
    reference = Record.objects.filter(pk=job.given.get("reference") or 0).first()
    with lease.finishing():
        rows = snapshot.freeze(job.actor, "", reuse=True)
        started = [
            start_calibration(job.actor, version, rows, job.given["split"], bar, job.given["cap"], reference=reference)
            for version in JudgeVersion.objects.filter(pk__in=job.given["versions"]).order_by("id")
        ]
        page = started[0] if len(started) == 1 else job.project
        lease.leave(page=page.get_absolute_url(), calibrations=[each.number for each in started])


@handles(RECORD_JOB)
def _calibrate(lease: Lease) -> None:
    calibration = Calibration.objects.get(pk=lease.job.target)
    if calibration.reference_run and lease.job.given.get("reference_first"):
        _call(lease, calibration, calibration.reference_run)
        with lease.finishing():
            go_on_after_reference(lease.job, calibration)
        return
    _call(lease, calibration, calibration.run)
    _measure(lease, calibration)


@without_cycle_collection()
def _measure(lease: Lease, calibration: Calibration) -> None:
    verdicts = Verdict.objects.filter(run__in=[calibration.run_id, calibration.reference_run_id])
    last_verdict = verdicts.aggregate(last=Max("id"))["last"] or 0
    rows = list(measuring.lined_rows(calibration, last_verdict))
    result = measuring.measure_rows(calibration, rows)
    summary = measuring.summarise(calibration, result, rows, last_verdict)
    assessment = measuring.against_bar(calibration, result, summary)
    written = Record(
        calibration=calibration,
        last_verdict=last_verdict,
        outcome=assessment["outcome"],
        provisional=measuring.is_provisional(summary),
        summary_json=canonical(summary),
        assessment_json=canonical(assessment),
        result_json=canonical(result),
    )
    columns = _row_columns(calibration, rows)
    with lease.finishing(), record(lease.job.actor, "calibration.recorded") as change:
        change.about(calibration.judge, calibration=calibration.number)
        change.add_many(RecordRow, record_id=change.add(written).pk, **columns)
        lease.leave(page=calibration.get_absolute_url())


def _call(lease: Lease, calibration: Calibration, run: Run) -> None:
    if not run.imported:
        items = list(calibration.rows_to_judge.values_list("item", flat=True))
        make_calls(lease, run, calls_for(run.judge_version, items))


def _row_columns(calibration: Calibration, rows: list[Lined]) -> dict[str, list[Any]]:
    """In the order of reading: by kind, and among grades the farthest misses first."""
    scale = calibration.scale

    def place(each: Lined) -> tuple[int, int]:
        kind = row_kind(scale, each.row)
        apart = scale.kind == Kind.GRADED and kind in DISAGREEMENTS
        return _ORDER[kind], -abs(int(each.row.answer.value) - int(each.row.reference or 0)) if apart else 0

    rows = sorted(rows, key=place)
    derived = [canonical(each.derived) if each.derived else "" for each in rows]
    return outcome_columns(scale, rows) | {"derived_json": derived}
