"""A figure as it stands in a result: plain JSON, with a reason in place of a value that is undefined."""

from typing import Any, NamedTuple, SupportsFloat, SupportsInt

Estimate = dict[str, Any]
Figures = dict[str, Estimate]
Result = dict[str, Any]

NOTHING_COMPARED = "no row has both a reference label and a verdict"
ONE_LABEL = "everyone gave the same label"


class Bounds(NamedTuple):
    """The two-sided 95% interval runs from `low` to `high`. `floor` and `ceiling` are each one-sided at 95%."""

    low: float
    floor: float
    ceiling: float
    high: float

    def joined(self, other: Bounds) -> Bounds:
        """The narrowest bounds that hold both."""
        return Bounds(*map(min, self[:2], other[:2], strict=True), *map(max, self[2:], other[2:], strict=True))


def plain(number: SupportsFloat) -> float:
    """Rounded past any digit that matters, so that a last bit that varies between machines isn't stored."""
    return round(float(number), 10) + 0.0


def estimate(value: float, bounds: Bounds, n: SupportsInt) -> Estimate:
    holding_value = bounds.joined(Bounds(value, value, value, value))
    return {"value": plain(value), **{name: plain(end) for name, end in holding_value._asdict().items()}, "n": int(n)}


def counted(count: SupportsInt) -> Estimate:
    return {"value": int(count)}


def undefined(reason: str) -> Estimate:
    return {"value": None, "reason": reason}
