"""What reading disagreements adds to the pages of records and judges."""

from typing import Any

from django import template

from calibration.records.discretion import hidden_from
from calibration.records.models import DISAGREEMENTS, Calibration, Record, RecordRow
from calibration.review import causes, reruns
from calibration.review.explaining import reading_of
from calibration.review.forms import CauseForm
from calibration.stats.catalogue import FIGURES
from labelling.items.splits import Split
from registry.judges.models import Judge

register = template.Library()

_PLOTTED = {"agreement": ("info", "none"), "false_pass_rate": ("bad", "8 4"), "false_fail_rate": ("warn", "2 4")}
"""Each figure's colour, and its dashes for those who can't tell the colours apart."""
_MOST_PLOTTED = 24
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 880, 12, 172


@register.simple_tag
def with_causes(calibration: Calibration, rows: list[Any]) -> list[Any]:
    given = causes.causes_of(calibration.record, rows)
    for row in rows:
        row.cause, row.disagrees = given.get(row.pk), row.kind in DISAGREEMENTS
    return rows


@register.simple_tag
def review_of(calibration: Calibration, row: RecordRow, form: Any) -> dict[str, Any] | None:
    if row.kind not in DISAGREEMENTS:
        return None
    record = calibration.record
    cause, again = (
        causes.causes_of(record, [row]).get(row.pk),
        reruns.rerun_values(record, [row]).get(row.row.item_id, []),
    )
    return {
        "cause": cause,
        "carried": cause and cause.record_id != record.pk,
        "remedy": cause and causes.REMEDIES[cause.kind],
        "needs": reading_of(record).unexplained.get(row.pk) if cause else "",
        "again": again,
        "reproduces": reruns.reproduces(row.value, again),
        "form": form or CauseForm(None, calibration, cause),
    }


@register.inclusion_tag("review/trend.html", takes_context=True)
def trend(context: template.Context, judge: Judge) -> dict[str, Any]:
    found = Record.objects.filter(calibration__judge=judge).exclude(calibration__split=Split.DIAGNOSTIC)
    found = found.select_related("calibration__judge_version", "event").defer("result_json", "assessment_json")
    records = list(found.order_by("-id")[:_MOST_PLOTTED])[::-1]
    hidden = hidden_from(context["actor"], (record.calibration for record in records))
    records = [record for record in records if record.calibration not in hidden]
    places = [round(_LEFT + (_RIGHT - _LEFT) * (at + 0.5) / len(records)) for at in range(len(records))]

    def height(rate: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * rate)

    series = []
    for shift, (name, (tone, dashes)) in enumerate(_PLOTTED.items(), -1):
        figures = [
            (x + 6 * shift, each.summary["figures"].get(name, {})) for x, each in zip(places, records, strict=True)
        ]
        points = [
            {"x": x, "words": FIGURES[name].format(found["value"])}
            | {end: height(found[end]) for end in ("value", "low", "high")}
            for x, found in figures
            if found.get("value") is not None
        ]
        series += [{"label": FIGURES[name].label, "tone": tone, "dashes": dashes, "points": points}] * bool(points)
    return {
        "series": series if len(records) > 1 else [],
        "columns": list(zip(places, records, strict=True)),
        "grid": [(height(rate / 100), rate) for rate in (0, 25, 50, 75, 100)],
    }
