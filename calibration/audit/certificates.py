"""All that one decision rests on, for a page that prints."""

from typing import Any

from django.db.models import QuerySet

from calibration.audit.overview import Past
from calibration.decisions.models import Decision
from calibration.decisions.standing import standing
from calibration.records import display, references
from calibration.records.discretion import require_figures
from calibration.stats.remarks import remarks
from registry.history.canonical import canonical
from registry.history.checkpoints import checkpoint
from registry.judges.models import Judge
from registry.teams.models import Membership

_LONGEST_PART = 400


def decisions_of(judge: Judge) -> QuerySet[Decision]:
    return Decision.objects.filter(judge_version__judge=judge).select_related(
        "event", "proposal__event", "judge_version__rubric_version__rubric", "record__calibration"
    )


def checkpoint_at(judge: Judge, decision: Decision) -> dict[str, Any]:
    """It ends at the decision's own entry, so every printing bears the same one."""
    return checkpoint(judge.project.team, (decision.event.number, decision.event.hash))


def certificate_of(actor: Membership, judge: Judge, decision: Decision) -> dict[str, Any]:
    version, record = decision.judge_version, decision.record
    shown = {
        "judge": judge,
        "decision": decision,
        "version": version,
        "method": {
            heading: text if len(text) <= _LONGEST_PART else f"{text[:_LONGEST_PART]}… (cut short here)"
            for heading, text in version.method.describe().items()
        },
        "now": (now := standing(version, decision.use)),
        "lapse": now.lapse_of(decision),
        "concerns": Past([judge], [record] if record else []).concerns_at_decision(judge, decision),
        "checkpoint": canonical(checkpoint_at(judge, decision)),
    }
    if not record:
        return shown
    require_figures(actor, calibration := record.calibration)
    return shown | {
        "record": record,
        "calibration": calibration,
        "provenance": display.provenance(calibration),
        "lines": display.lines(calibration, record.result, (*display.ERRORS, "human_alpha", "coverage")),
        "conditions": display.conditions(record.assessment),
        "remarks": remarks(calibration.scale, record.result),
        "links": references.chain(calibration.reference),
    }
