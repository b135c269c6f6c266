from typing import Any

from calibration.probes import asking
from calibration.probes.favour import favour
from calibration.probes.findings import conclude
from calibration.probes.flips import Marked, flip_figures, marked_rows
from calibration.probes.models import Mark, Probe, ProbeKind, ProbeResult, ProbeRow
from calibration.probes.services import PROBE_JOB
from calibration.runs.costs import totals
from calibration.runs.runner import make_calls
from registry.history.canonical import canonical
from registry.history.chain import record
from registry.jobs.worker import Lease, handles
from registry.rubrics.scales import Kind


@handles(PROBE_JOB)
def _probe(lease: Lease) -> None:
    probe = Probe.objects.get(pk=lease.job.target)
    calibration = probe.record.calibration
    if probe.run and not probe.is_external:
        make_calls(lease, probe.run, asking.calls_of(probe), asking.alteration(probe))
    figures, rows = measure_probe(probe)
    state, finding = conclude(probe, figures)
    with lease.finishing(), record(lease.job.actor, "probe.recorded") as change:
        change.about(calibration.judge, calibration=calibration.number, probe=probe.number, fault=probe.kind)
        result = change.add(ProbeResult(probe=probe, state=state, finding=finding, figures_json=canonical(figures)))
        change.add_many(
            ProbeRow,
            result_id=result.pk,
            row_id=[each.row for each in rows],
            mark=[each.mark.value for each in rows],
            answers_json=[canonical(each.answers) for each in rows],
        )
        lease.leave(page=probe.get_absolute_url())


def measure_probe(probe: Probe) -> tuple[dict[str, Any], list[Marked]]:
    figures: dict[str, Any] = {}
    rows: list[Marked] = []
    if probe.run:
        rows = marked_rows(probe)
        figures = flip_figures(probe, rows) | {"usage": None if probe.is_external else totals(probe.run.verdicts.all())}
    ordered = probe.record.calibration.scale.kind != Kind.CATEGORIES
    if ordered and probe.kind in (ProbeKind.VERBOSITY, ProbeKind.SELF_PREFERENCE):
        figures["favour"], favoured = favour(probe)
        figures["favoured"] = len(favoured)
        rows += favoured
    return figures, sorted(rows, key=lambda each: list(Mark).index(each.mark))
