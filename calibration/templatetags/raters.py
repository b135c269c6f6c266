"""What calibration adds to a set's health page."""

from typing import Any

from django import template
from django.template import Context

from calibration.raters.reach import reach_of
from calibration.stats.catalogue import percent
from labelling.exposure.door import Door
from labelling.sets.models import Set

register = template.Library()


@register.inclusion_tag("raters/reach.html", takes_context=True)
def reach_panel(context: Context, target: Set) -> dict[str, Any]:
    splits = reach_of(Door(context["actor"], target.rubric), target)
    for split in splits:
        split["could_hide"] = {rate: percent(bound) for rate, bound in split["could_hide"].items()}
    return {"splits": splits, "project": context["project"]}
