"""What production adds to the pages of judges, sets and rows."""

from typing import Any

from django import template
from django.db.models import Sum

from calibration.production.growth.services import growth_of
from calibration.production.models import DayCount, DriftCheck, Flag
from labelling.sets.models import Entry, Sampling, Set
from registry.judges.models import Judge

register = template.Library()

_TONES = {Sampling.FLAGGED: "bad", Sampling.RANDOM: "good", Sampling.WITHIN_LABEL: "good", Sampling.HAND_PICKED: "warn"}
_MOST_STAGES = 12


@register.filter
def as_percent(share: float | None) -> str:
    return "none" if share is None else f"{share:.0%}" if 0.01 <= share <= 0.99 or share in (0, 1) else f"{share:.2%}"


@register.simple_tag
def production_of(judge: Judge) -> dict[str, Any]:
    return {
        "verdicts": DayCount.objects.filter(version__judge=judge).aggregate(all=Sum("count", default=0))["all"],
        "flags": judge.flags.filter(state=Flag.State.OPEN).count(),
        "drifted": DriftCheck.objects.filter(version__judge=judge, version__number=judge.live, drifted=True).exists(),
    }


@register.simple_tag
def growth_chart(target: Set) -> list[dict[str, Any]]:
    """A bar for each stage, in percent of the longest, with a part for each origin."""
    stages = growth_of(target)[-_MOST_STAGES:]
    most, bars = max((sum(stage.origins.values()) for stage in stages), default=0), []
    for stage in stages:
        parts, start = [], 0
        for origin in Sampling:
            if count := stage.origins.get(origin, 0):
                place = {"x": f"{100 * start / most:.2f}", "width": f"{100 * count / most:.2f}"}
                parts.append(place | {"origin": origin, "count": count, "tone": _TONES.get(origin, "")})
                start += count
        bars.append({"version": stage.version, "rows": start, "parts": parts})
    return bars


@register.simple_tag
def traces_of(entry: Entry) -> dict[str, Any]:
    """Where the row came from. It says nothing of verdicts or labels."""
    return {
        "flags": list(entry.flags.select_related("judge__project__team", "flagger__user", "settled_by__user", "row")),
        "draw": entry.draws.select_related("audit__judge__project__team").first(),
    }
