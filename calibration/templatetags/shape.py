"""Filters for a record's pages."""

from django import template

from calibration.records.models import Calibration

register = template.Library()


@register.filter
def worded(text: str, calibration: Calibration) -> str:
    return calibration.worded(text)
