"""The panel of probes on a record."""

from typing import Any

from django import template

from calibration.probes.kinds import DESIGNS, kinds_for
from calibration.probes.requirements import probe_state
from calibration.records.models import Record
from calibration.stats.bars import UNDECIDED

register = template.Library()


@register.simple_tag
def probes_of(record: Record) -> list[dict[str, Any]]:
    """Each kind with this record's probes, and what other records of the judge have found, if that decides."""
    probes, listed = list(record.probes.select_related("result").order_by("-number")), []
    any_elsewhere = (
        record.calibration.judge.calibrations.exclude(record=record).filter(record__probes__isnull=False).exists()
    )
    for kind in kinds_for(record.calibration.scale):
        own = [probe for probe in probes if probe.kind == kind]
        state, why = probe_state(record, kind) if any_elsewhere else (UNDECIDED, "")
        news = state != UNDECIDED and not any(hasattr(each, "result") and each.result.state == state for each in own)
        listed.append({"kind": kind, "design": DESIGNS[kind], "probes": own, "state": state, "elsewhere": news and why})
    return listed


@register.filter
def any_tried(kinds: list[dict[str, Any]]) -> bool:
    return any(each["probes"] or each["elsewhere"] for each in kinds)
