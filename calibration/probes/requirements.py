"""Whether a judge has passed a probe that a bar requires."""

from calibration.probes.models import Probe, ProbeKind
from calibration.records.models import Record
from calibration.stats.bars import MET, MISSED, UNDECIDED
from labelling.items.splits import Split


def probe_state(record: Record, kind: str) -> tuple[str, str]:
    """The state, and why.

    A fault belongs to the judge, so one catch stands against every version with this fingerprint, whatever is run
    later. A pass counts from any record on the same set, which lets held-out rows stay sealed.
    """
    calibration, name = record.calibration, ProbeKind(kind).label.lower()
    probes = Probe.objects.filter(
        kind=kind,
        record__calibration__judge=calibration.judge_id,
        record__calibration__judge_version__fingerprint=calibration.judge_version.fingerprint,
    ).order_by("id")
    if caught := probes.filter(result__state=MISSED).first():
        return MISSED, _found(caught)
    # Otherwise a probe that is going badly could be cancelled, and tried afresh.
    if begun := probes.filter(result=None, run__verdicts__isnull=False).first():
        return UNDECIDED, f"The {name} probe of calibration {begun.record.calibration.number} is not finished."
    fitting = probes.filter(record__calibration__set_version__set=calibration.set_version.set_id).exclude(
        record__calibration__split=Split.DIAGNOSTIC
    )
    if passed := fitting.filter(result__state=MET).first():
        return MET, _found(passed)
    if last := fitting.filter(result__isnull=False).last():
        return UNDECIDED, _found(last)
    return UNDECIDED, f"No {name} probe of this version has been completed on this set."


def _found(probe: Probe) -> str:
    return f"{probe.result.finding} (Probe {probe.number} of calibration {probe.record.calibration.number}.)"
