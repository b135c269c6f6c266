"""The menu of a page's exports."""

from typing import Any

from django import template

from calibration.exports.writers import FORMATS
from calibration.records.models import Calibration
from labelling.sets.models import Set, SetVersion
from registry.judges.models import JudgeVersion

register = template.Library()


@register.inclusion_tag("exports/menu.html", takes_context=True)
def export_menu(context: template.Context, *subjects: Any) -> dict[str, Any]:
    """For sets, set versions, judge versions and calibrations. Anything else, such as no version, adds nothing."""
    project = context["project"]
    return {
        "groups": {
            heading: {each.name: project.url(route, *address, kind) for kind, each in FORMATS.items()}
            for subject in subjects
            for heading, route, *address in _offers(subject)
        }
    }


def _offers(subject: Any) -> list[tuple[Any, ...]]:
    if isinstance(subject, Set):
        return [("The rows as they stand", "export-set", subject.slug)]
    if isinstance(subject, SetVersion):
        return [(f"The rows of version {subject.number}", "export-set-version", subject.set.slug, subject.number)]
    if isinstance(subject, JudgeVersion):
        return [(f"The verdicts of version {subject.number}", "export-verdicts", subject.judge.slug, subject.number)]
    if isinstance(subject, Calibration):
        address = subject.judge.slug, subject.number
        return [("The figures", "export-figures", *address), ("The rows", "export-record-rows", *address)]
    return []
