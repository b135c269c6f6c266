"""Every figure, declared once. Pages, bars and reports all take their words from here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from calibration.stats.estimates import Estimate
from registry.rubrics.scales import Kind, Scale

Unit = Literal["rate", "index", "count", "points", "grades", "shift"]
"""`points` is a difference of two rates, and `shift` of two indexes."""

_RANGES: dict[Unit, tuple[float, float | None]] = {
    "rate": (0, 1),
    "index": (-1, 1),
    "count": (0, None),
    "points": (-1, 1),
    "grades": (-100, 100),
    "shift": (-1, 1),
}


def percent(rate: float) -> str:
    """To a tenth of a percent, but never 0% for some or 100% for not quite all."""
    if 0 < rate < 0.001:
        return "<0.1%"
    if 0.999 < rate < 1:
        return ">99.9%"
    return f"{100 * rate:.1f}".removesuffix(".0") + "%"


@dataclass(frozen=True)
class Figure:
    name: str
    label: str
    explanation: str
    good: Literal["high", "low"] | None
    unit: Unit
    applies: Callable[[Scale], bool]
    lowest: float
    highest: float | None
    """The range of values, for drawing and for a bar's limit. A count has no highest."""
    phrase: str
    """A bar's condition in words, with `{}` for the limit."""
    interval: bool
    rests_on: str
    """For a count of faults, the rate without which a count of zero shows nothing."""

    def format(self, value: float | None) -> str:
        if value is None:
            return "undefined"
        if self.unit == "count":
            return f"{value:,.0f}"
        if self.unit == "rate":
            return percent(value)
        if self.unit == "index":
            return f"{round(min(value, 0.99) if value < 1 else value, 2) + 0.0:.2f}"
        digits = f"{100 * abs(value):.1f}".removesuffix(".0") if self.unit == "points" else f"{abs(value):.2f}"
        sign = "" if not float(digits) else "+" if value > 0 else "-"
        return sign + digits + (" points" if self.unit == "points" else "")

    def format_interval(self, found: Estimate) -> str:
        return f"{self.format(found['low'])} to {self.format(found['high'])}" if "low" in found else ""

    def on(self, scale: Scale) -> Figure:
        """With the range that it has on this scale."""
        reach = len(scale.labels) - 1
        return replace(self, lowest=-reach, highest=reach) if self.unit == "grades" else self


FIGURES: dict[str, Figure] = {}


def _declare(
    applies: Callable[[Scale], bool],
    name: str,
    label: str,
    unit: Unit,
    good: Literal["high", "low"] | None,
    explanation: str,
    *,
    phrase: str = "",
    lowest: float | None = None,
    interval: bool = True,
    rests_on: str = "",
) -> None:
    start, end = _RANGES[unit]
    FIGURES[name] = Figure(
        name=name,
        label=label,
        explanation=explanation,
        good=good,
        unit=unit,
        applies=applies,
        lowest=start if lowest is None else lowest,
        highest=end,
        phrase=phrase or f"{label} {{}}",
        interval=interval and unit != "count",
        rests_on=rests_on,
    )


def _any(scale: Scale) -> bool:
    return True


def _passing(scale: Scale) -> bool:
    return bool(scale.passing)


def _pass_mark(scale: Scale) -> bool:
    return bool(scale.pass_mark)


def _graded(scale: Scale) -> bool:
    return scale.kind == Kind.GRADED


def _pairwise(scale: Scale) -> bool:
    return scale.kind == Kind.PAIRWISE


def rankable(scale: Scale) -> bool:
    return scale.kind in (Kind.GRADED, Kind.PASS_FAIL)


# fmt: off
_declare(_passing, "false_pass_rate", "False passes", "rate", "low",
         "Failures that a gate would let through.", phrase="False passes on {} of failures")
_declare(_passing, "false_fail_rate", "False fails", "rate", "low",
         "Good answers that the judge rejects.", phrase="False fails on {} of good answers")
_declare(_passing, "contamination", "Contamination", "rate", "low",
         "The share of the judge's passes that people failed, true of production only for a random sample of it.",
         phrase="Failures in {} of the judge's passes")
_declare(_any, "agreement", "Agreement", "rate", "high",
         "How often the judge gives exactly the reference label.")
_declare(_any, "kappa", "Kappa", "index", "high",
         "Agreement beyond chance: 0 is no better than guessing, and 1 is perfect.")
_declare(_pass_mark, "pass_fail_kappa", "Kappa on passing", "index", "high",
         "Agreement beyond chance on whether a grade reaches the pass mark.")
_declare(_graded, "within_one", "Within one grade", "rate", "high",
         "How often the judge is at most one grade away.", phrase="Within one grade on {} of rows")
_declare(_graded, "lean", "Lean", "grades", None,
         "How many grades higher than people the judge grades, on average.")
_declare(_graded, "weighted_kappa", "Weighted kappa", "index", "high",
         "Agreement beyond chance, where a far miss costs much more than a near one.")
_declare(_graded, "alpha", "Alpha", "index", "high",
         "Agreement beyond chance on ordered grades: 0 is no better than guessing, and 1 is perfect.")
_declare(_pairwise, "swap_consistency", "Swap consistency", "rate", "high",
         "How often the same answer wins when the two change places.")
_declare(_pairwise, "first_position_rate", "First-position rate", "rate", None,
         "How often the answer shown first wins, which is half of the time for a fair judge.")
_declare(rankable, "rank_tau", "Rank tau", "index", "high",
         "How alike judge and people order the queries, from the best served to the worst.")
_declare(rankable, "ndcg_shift", "nDCG shift", "shift", None,
         "How much higher a search scores (nDCG@10) under the judge's grades than under people's.")
_declare(rankable, "queries_moved", "Queries moved", "count", "low",
         "Queries whose nDCG@10 differs by 0.1 or more between judge and people.", phrase="{} queries moved")
_declare(_any, "human_agreement", "Agreement among raters", "rate", "high",
         "How often two people give one row the same label.")
_declare(_any, "human_alpha", "Alpha among raters", "index", "high",
         "How well your raters agree with each other beyond chance.")
_declare(_any, "rater_gap", "Gap to raters", "points", "high",
         "How much more often the judge agrees with a rater than another rater does.")
_declare(_any, "alt_test_winning_rate", "Raters it can stand in for", "rate", "high",
         "The share of raters that the judge is shown to be nearly as good as, where half is enough.",
         phrase="Can stand in for {} of raters", interval=False)
_declare(_any, "alt_test_advantage", "Advantage over a rater", "rate", "high",
         "How often the judge is at least as close to the other raters as a rater is.")
_declare(_any, "brier", "Brier score", "index", "low",
         "How far the judge's confidence is from being right or wrong, squared: 0 is perfect.", lowest=0)
_declare(_any, "calibration_error", "Calibration error", "index", "low",
         "How far the judge's confidence is from how often it is right: 0 is perfect.", lowest=0)
_declare(_any, "coverage", "Coverage", "rate", "high",
         "The share of rows with a reference label that got a verdict.", phrase="A verdict on {} of rows")
_declare(_any, "lowest_coverage", "Lowest coverage", "rate", "high",
         "Coverage within the reference label where it is lowest.", phrase="A verdict on {} of each label's rows")
_declare(_any, "abstention_rate", "Cannot judge", "rate", "low",
         "The share of rows that the judge hands to a person.", phrase="“Cannot judge” on {} of rows")
_declare(_any, "unresolved_rate", "Unresolved", "rate", "low",
         "The share of labelled rows on which people reached no reference label.", phrase="{} of rows unresolved")
_declare(_any, "labelled", "Labelled rows", "count", "high",
         "Rows with a label or an adjudication.", phrase="{} labelled rows")
_declare(_any, "compared", "Compared rows", "count", "high",
         "Rows with both a reference label and a verdict.", phrase="{} compared rows")
_declare(_any, "unresolved", "Unresolved rows", "count", "low",
         "Labelled rows with no reference label, which are left out.",
         phrase="{} unresolved rows", rests_on="unresolved_rate")
_declare(_any, "unlabelled", "Unlabelled rows", "count", "low",
         "Rows that nobody has labelled yet.", phrase="{} unlabelled rows", rests_on="unresolved_rate")
_declare(_passing, "reference_passes", "Rows that people passed", "count", "high",
         "Rows whose reference label is a pass.", phrase="{} rows that people passed")
_declare(_passing, "reference_fails", "Rows that people failed", "count", "high",
         "Rows whose reference label is a fail.", phrase="{} rows that people failed")
_declare(_passing, "false_passes", "Number of false passes", "count", "low",
         "Rows that people failed and the judge passed.", phrase="{} false passes", rests_on="false_pass_rate")
_declare(_passing, "false_fails", "Number of false fails", "count", "low",
         "Rows that people passed and the judge failed.", phrase="{} false fails", rests_on="false_fail_rate")
# fmt: on


def figures_for(scale: Scale) -> list[Figure]:
    """In the order of showing. A result holds those on raters, confidence and ranking only if it has such data."""
    return [figure.on(scale) for figure in FIGURES.values() if figure.applies(scale)]
