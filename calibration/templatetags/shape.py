"""The pictures on a record, and the chain behind a staged one."""

from typing import Any

from django import template
from django.template import Context

from calibration.records import references, shape
from calibration.records.discretion import discreet_result
from calibration.records.models import Calibration, Record
from labelling.exposure.door import Door

register = template.Library()


@register.simple_tag(takes_context=True)
def shape_of(context: Context, record: Record) -> dict[str, Any]:
    door = Door(context["actor"], record.calibration.judge.rubric)
    return shape.shape_of(record, discreet_result(door, record))


register.filter("chain", references.chain)


@register.filter
def worded(text: str, calibration: Calibration) -> str:
    return calibration.worded(text)
