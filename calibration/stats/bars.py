"""A bar's conditions on figures, the preset bars, and whether a result meets them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from calibration.stats.catalogue import FIGURES, Figure
from calibration.stats.estimates import Estimate, Figures, Result
from registry.rubrics.scales import Kind, Scale
lazy from calibration.stats.binomial import rows_to_tell

MET, MISSED, UNDECIDED = "met", "missed", "undecided"
USES = {"release": "Release gate", "triage": "Triage", "ranking": "Ranking", "monitoring": "Monitoring"}
_SLACK = 1e-9
"""Far below any real difference, and above the rounding of a stored figure."""


class BarError(ValueError):
    """A condition can't be tested."""


@dataclass(frozen=True)
class Condition:
    figure: str
    limit: float
    at_least: bool
    bound: bool = False
    """Whether to test the one-sided 95% bound, not the value."""
    slice_name: str = ""
    slice_value: str = ""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"limit": float(self.limit)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Condition:
        try:
            return cls(**data)
        except TypeError:
            raise BarError(
                "A condition has a figure, a limit and at_least, and may have bound, slice_name and slice_value."
            ) from None

    def check(self, scale: Scale) -> None:
        if not isinstance(self.figure, str) or self.figure not in FIGURES:
            raise BarError(f"There is no figure named “{self.figure}”.")
        figure = FIGURES[self.figure].on(scale)
        if not figure.applies(scale):
            raise BarError(f"“{figure.label}” doesn't apply to a scale of {scale}.")
        if not isinstance(self.at_least, bool) or not isinstance(self.bound, bool):
            raise BarError("In a condition, at_least and bound are true or false.")
        number = isinstance(self.limit, int | float) and not isinstance(self.limit, bool)
        if figure.highest is None:
            if not (number and 0 <= self.limit < 10**12 and self.limit == int(self.limit)):
                raise BarError(f"The limit for “{figure.label}” must be a whole number, 0 or more.")
        elif not (number and figure.lowest <= self.limit <= figure.highest):
            ends = f"{_exactly(figure, figure.lowest)} to {_exactly(figure, figure.highest)}"
            raise BarError(f"The limit for “{figure.label}” must be from {ends}.")
        if self.bound and not figure.interval:
            raise BarError(f"“{figure.label}” has no interval, so a condition can only test its value.")
        words = isinstance(self.slice_name, str) and isinstance(self.slice_value, str)
        if not words or bool(self.slice_name) != bool(self.slice_value):
            raise BarError("A condition on a slice needs both the slice's field and its value, as text.")

    def holds(self, value: float) -> bool:
        return value >= self.limit - _SLACK if self.at_least else value <= self.limit + _SLACK

    def __str__(self) -> str:
        figure = FIGURES[self.figure]
        limit = f"{'at least' if self.at_least else 'at most'} {_exactly(figure, self.limit)}"
        sentence = figure.phrase.format(limit.capitalize() if figure.phrase.startswith("{}") else limit)
        where = f" where {self.slice_name} is {self.slice_value}" if self.slice_name else ""
        return sentence + where + (", with 95% confidence" if self.bound else "")


def _exactly(figure: Figure, number: float) -> str:
    """A number with all the digits that a person would type, where `Figure.format` rounds."""
    if figure.unit in ("rate", "points"):
        return f"{100 * number:g}" + ("%" if figure.unit == "rate" else " points")
    return figure.format(number) if figure.unit == "count" else f"{number:g}"


@dataclass(frozen=True)
class Preset:
    key: str
    name: str
    use: str
    summary: str
    untouched: bool
    """Whether it holds only on rows that the judge was never tuned on."""
    own_conditions: Callable[[Scale], list[Condition]] = field(repr=False)
    """Empty on a scale that the preset doesn't suit."""

    def described(self, scale: Scale, name: str = "") -> str:
        """With the limits that set it apart, for someone who has to choose."""
        return (
            ". ".join([name or self.name, self.summary.removesuffix("."), *map(str, self.own_conditions(scale))]) + "."
        )

    def conditions(self, scale: Scale) -> list[Condition]:
        own = self.own_conditions(scale)
        if not own:
            raise BarError(f"The bar “{self.name}” doesn't apply to a scale of {scale}.")
        return [
            *own,
            Condition("coverage", 0.9, at_least=True),
            Condition("lowest_coverage", 0.8, at_least=True),
            Condition("unresolved_rate", 0.2, at_least=False),
            Condition("labelled", 30, at_least=True),
            *(Condition(name, 10, at_least=True) for name in ("reference_passes", "reference_fails") if scale.passing),
        ]


def chance_corrected(scale: Scale) -> str:
    """The figure that stands for kappa. On grades, kappa itself would count a near miss as a plain error."""
    if scale.kind != Kind.GRADED:
        return "kappa"
    return "pass_fail_kappa" if scale.pass_mark else "alpha"


def _kappa(scale: Scale, least: float) -> list[Condition]:
    return [Condition(chance_corrected(scale), least, at_least=True)]


def _errors(scale: Scale, bound: bool = False, **most: float) -> list[Condition]:
    return [Condition(name, limit, at_least=False, bound=bound) for name, limit in most.items() if scale.passing]


def _ranking(scale: Scale) -> list[Condition]:
    if scale.kind == Kind.PAIRWISE:
        return [*_kappa(scale, 0.6), Condition("swap_consistency", 0.8, at_least=True)]
    return [Condition("rank_tau", 0.7, at_least=True)] if scale.kind == Kind.GRADED else []


# fmt: off
_PRESETS = (
    Preset("release-gate", "Release gate", "release", "The judge decides what ships.", False,
           lambda scale: _errors(scale, false_pass_rate=0.1, false_fail_rate=0.2) + _kappa(scale, 0.6)),
    Preset("release-gate-proven", "Release gate, proven", "release",
           "Low error rates, shown with 95% confidence on rows that the judge was never tuned on.", True,
           lambda scale: _errors(scale, bound=True, false_pass_rate=0.05, false_fail_rate=0.15)),
    Preset("triage", "Triage", "triage", "The judge picks what people look at first.", False,
           lambda scale: _errors(scale, false_pass_rate=0.25) + _kappa(scale, 0.4)),
    Preset("monitoring", "Monitoring", "monitoring", "The judge follows a trend, and decides no single case.", False,
           lambda scale: _kappa(scale, 0.4)),
    Preset("ranking", "Ranking", "ranking", "The judge says which of several systems is better.", False, _ranking),
    Preset("as-good-as-raters", "As good as our raters", "triage",
           "The judge agrees with a rater about as often as another rater does. Needs two labels a row.", False,
           lambda scale: [Condition("rater_gap", -0.05, at_least=True), *_kappa(scale, 0.4)]),
)
# fmt: on
PRESETS = {preset.key: preset for preset in _PRESETS}


def presets_for(scale: Scale) -> list[Preset]:
    return [preset for preset in _PRESETS if preset.own_conditions(scale)]


class _Finding(NamedTuple):
    state: str
    why: str = ""
    labels_needed: int | None = None


def assess(conditions: Sequence[Condition], result: Result) -> dict[str, Any]:
    """Met only if there are conditions and all are met. One that is missed outweighs any that are undecided."""
    assessed = [_assess(condition, result) for condition in conditions]
    states = {each["state"] for each in assessed}
    return {"outcome": MISSED if MISSED in states else MET if states == {MET} else UNDECIDED, "conditions": assessed}


def _assess(condition: Condition, result: Result) -> dict[str, Any]:
    figure, part = FIGURES[condition.figure], result
    if condition.slice_name:
        part = result["slices"].get(condition.slice_name, {}).get(condition.slice_value, {})
    value = part.get("figures", {}).get(figure.name, {}).get("value")
    if not part:
        finding = _Finding(UNDECIDED, "This slice was not measured.")
    elif part.get("too_few"):
        finding = _Finding(UNDECIDED, "This slice has too few rows.")
    else:
        finding = _test(condition, figure, part["figures"])
    shown = figure.format(value)
    if finding.state == MISSED and value is not None and shown == figure.format(condition.limit):
        shown = _exactly(figure, value)
    return {"condition": condition.as_dict(), "value": value, "shown": shown, **finding._asdict()}


def _test(condition: Condition, figure: Figure, figures: Figures) -> _Finding:
    for name in filter(None, (figure.name, figure.rests_on)):
        if name not in figures:
            return _Finding(UNDECIDED, "These rows lack the raters, confidence or ranks that this figure needs.")
        if figures[name]["value"] is None:
            return _Finding(UNDECIDED, f"Undefined: {figures[name]['reason']}.")
    found = figures[figure.name]
    if condition.bound:
        return _test_bound(condition, figure, found)
    if condition.holds(found["value"]):
        return _Finding(MET)
    if figure.unit == "count" and condition.at_least:
        more = math.ceil(condition.limit - found["value"])
        return _Finding(UNDECIDED, f"Too few rows: it takes {more:,} more.", more)
    return _Finding(MISSED, f"{'Under' if condition.at_least else 'Over'} {_exactly(figure, condition.limit)}.")


def _test_bound(condition: Condition, figure: Figure, found: Estimate) -> _Finding:
    worst, best = (found["floor"], found["ceiling"]) if condition.at_least else (found["ceiling"], found["floor"])
    if condition.holds(worst):
        return _Finding(MET, f"At worst {figure.format(worst)}.")
    if not condition.holds(best):
        return _Finding(MISSED, f"At best {figure.format(best)}.")
    why = f"It could still be {figure.format(worst)}."
    rows = _rows_to_settle(found, worst if condition.holds(found["value"]) else best, condition.limit)
    if rows is None:
        return _Finding(UNDECIDED, f"{why} It is too near the limit for more labels to settle.")
    more = max(rows - found["n"], 1)
    total = f"{found['n'] + more:,} in place of {found['n']:,}"
    return _Finding(UNDECIDED, f"{why} If the figure holds, {more:,} more would settle it: {total}.", more)


def _rows_to_settle(found: Estimate, bound: float, limit: float) -> int | None:
    """How many rows would bring `bound` in to `limit`, if the figure stayed as it is."""
    value = found["value"]
    if abs(limit - value) <= _SLACK:
        return None
    if "count" not in found:
        return math.ceil(found["n"] * ((bound - value) / (limit - value)) ** 2)
    # Grouped rows count for fewer independent ones: as many as would give the bound that they have.
    needed, effective = rows_to_tell(value, limit), rows_to_tell(value, bound)
    return math.ceil(found["n"] * needed / effective) if needed and effective else None
