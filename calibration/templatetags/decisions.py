"""What decisions add to the pages of judges and records."""

from typing import Any

from django import template
from django.template import Context

from calibration.decisions import conditions, services
from calibration.decisions.models import Decision
from calibration.decisions.staleness import spoken
from calibration.decisions.standing import Case, State, standing
from calibration.records.discretion import blinded
from calibration.records.models import Record
from calibration.records.services import with_pins
from calibration.review import attempts
from calibration.review.explaining import reading_of
from registry.judges.models import JudgeVersion

register = template.Library()

_TONES = {State.TRUSTED: "good", State.OVERRIDDEN: "warn", State.UNAPPROVED: "", State.UNCALIBRATED: ""}
_MOST_ATTEMPTS = 200


register.filter("spoken", spoken)


@register.filter
def standing_words(state: str) -> str:
    return State(state).label


@register.filter
def standing_tone(state: State) -> str:
    return _TONES.get(state, "bad")


@register.simple_tag(takes_context=True)
def standing_of(context: Context, version: JudgeVersion) -> dict[str, Any]:
    case = Case([version])
    decisions = case.decisions[version.pk]
    uses = sorted({each.use for each in decisions if each.use and not each.proposed})
    best = case.standing(version)
    blinded(context["actor"], [best.record.calibration] if best.record else [])
    return {
        "best": best,
        "others": [case.standing(version, use) for use in uses] if len(uses) > 1 else [],
        "decisions": decisions[::-1],
        "proposals": services.open_proposals(version.judge),
    }


@register.simple_tag
def progress_of_record(record: Record) -> dict[str, Any]:
    calibration, reading = record.calibration, reading_of(record)
    review = conditions.review_conditions(record, reading)
    earlier = calibration.judge.calibrations.filter(number__lt=calibration.number).order_by("-number")
    barred = conditions.obstacles_to_any_grant(record)
    decision = Decision.objects.filter(record=record).select_related("event__actor").order_by("id").last()
    return {
        "reading": reading,
        "read": len(reading.causes),
        "review": review,
        "barred": barred,
        "can_approve": not barred and not conditions.obstacles_to_approval(record, review),
        "decision": decision,
        "lapse": decision and standing(calibration.judge_version, decision.use).lapse_of(decision),
        "earlier": list(with_pins(earlier)[:_MOST_ATTEMPTS]),
        "loosenings": attempts.loosenings(calibration),
        "versions_tried": attempts.versions_tried(calibration),
        "replaced": attempts.replaced_verdicts(record),
        "corrected": calibration.set_version.splits[calibration.split]["adjudications"].get("corrected", 0),
    }


@register.simple_tag(takes_context=True)
def unread_notices(context: Context) -> list[Any]:
    return list(context["actor"].notices.filter(read=False).order_by("-id")[:2]) if context["can"]["manage"] else []
