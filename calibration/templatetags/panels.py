"""What calibration adds to the pages of the subjects below it."""

from typing import Any

import orjson
from django import template
from django.template import Context

from calibration.records import display
from calibration.records.discretion import blinded
from calibration.records.models import Calibration
from calibration.records.services import with_pins
from calibration.runs.costs import dollars
from calibration.runs.trials import TEST_JOB
from calibration.site import guidance
from calibration.stats.catalogue import FIGURES
from registry.jobs.models import Job
from registry.judges.models import Judge
from registry.rubrics.scales import Scale
from registry.web.pages import asked_number, paginate

register = template.Library()


@register.simple_tag(takes_context=True)
def upload_url(context: Context, **into: str) -> str:
    return guidance.upload_url(context["project"], **into)


@register.simple_tag(takes_context=True)
def progress_of(context: Context, judge: Judge) -> Any:
    project = context["project"]
    return guidance.guided(context["actor"], project, guidance.with_progress(project.judges.filter(pk=judge.pk)))[0]


@register.simple_tag(takes_context=True)
def calibrations(context: Context, **lookup: Any) -> Any:
    shown = paginate(context["request"], with_pins(Calibration.objects.filter(**lookup).order_by("-id")))
    return blinded(context["actor"], shown)


@register.filter
def tone(state: str) -> str:
    return display.TONES[state][0]


@register.filter
def sign(state: str) -> str:
    return display.TONES[state][1]


@register.filter
def label_tone(value: str, scale: Scale) -> str:
    if not scale.passing or value not in scale.labels:
        return ""
    return "good" if value in scale.passing else "bad"


@register.filter
def chief_figures(summary: dict[str, Any]) -> list[display.Line]:
    shown = [name for name in FIGURES if name in summary["figures"] and name != "compared"]
    return [display.line(FIGURES[name], summary["figures"][name]) for name in shown]


register.filter("reservation", display.reservation)
register.filter("dollars", dollars)


@register.filter
def messages_of(request_text: str) -> list[dict[str, str]]:
    """A stored request's messages, in either protocol."""
    request = orjson.loads(request_text)
    return [*([{"role": "system", "content": request["system"]}] if "system" in request else []), *request["messages"]]


@register.simple_tag(takes_context=True)
def connection_test(context: Context) -> Job | None:
    asked = asked_number(context["request"], "tested")
    return context["project"].jobs.filter(kind=TEST_JOB, pk=asked).first() if asked else None
