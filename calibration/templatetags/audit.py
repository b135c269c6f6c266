"""What the audit adds to the pages of lower subjects."""

from django import template

from calibration.audit.erasure import erasure_of

register = template.Library()
register.filter(erasure_of)
