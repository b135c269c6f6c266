"""Coordinates for the chart of pass rates, in a picture of 1000 by 214."""

from datetime import date
from typing import Any

from calibration.production.trends.rates import Point, Rates

_LEFT, _WIDTH, _TOP, _HEIGHT = 30, 900, 10, 170
_MOST_DATES = 8


def rate_chart(rates: Rates) -> dict[str, Any] | None:
    if not rates.periods:
        return None
    audits = [each for each in rates.audits if each.estimate]
    days = [each.until for each in (*rates.periods, *audits)]
    first, span = min(days), (max(days) - min(days)).days

    def x_of(day: date) -> int:
        return round(_LEFT + _WIDTH * ((day - first).days / span if span else 0.5))

    def mark(point: Point) -> dict[str, Any]:
        ends = point.estimate._asdict() if point.estimate else {}
        return {"x": x_of(point.until), "point": point} | {name: _y_of(at) for name, at in ends.items()}

    dated = rates.periods[:: -(len(rates.periods) // _MOST_DATES + 1)]
    return {
        "grid": [(_y_of(rate / 100), rate) for rate in range(0, 101, 25)],
        "dates": [(x_of(each.until), each.until) for each in dated],
        "raw": [mark(each) | {"y": _y_of(each.raw or 0)} for each in rates.periods],
        "corrected": [mark(each) for each in (*rates.periods, *audits) if each.estimate],
    }


def _y_of(share: float) -> int:
    return round(_TOP + _HEIGHT * (1 - share))
