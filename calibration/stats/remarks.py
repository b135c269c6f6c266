"""What a reader could miss or misread in a result."""

from collections.abc import Iterator

from calibration.stats.bars import chance_corrected
from calibration.stats.catalogue import FIGURES, percent
from calibration.stats.estimates import Result
from calibration.stats.wording import count_of, some, value_of, worded
from registry.judges.outcomes import Outcome
from registry.rubrics.scales import Kind, Scale

WEAK, STRONG = 0.6, 0.8
ENOUGH_TO_QUOTE = 100

_UNJUDGED_WORDS = {
    Outcome.ABSTAINED: "“cannot judge”",
    Outcome.UNREADABLE: "unreadable",
    Outcome.REFUSED: "refused",
    Outcome.TRUNCATED: "cut short",
    Outcome.ERROR: "failed with an error",
    Outcome.MISSING: "missing",
}


def remarks(scale: Scale, result: Result) -> list[str]:
    """The most telling come first."""
    topics = (_chance, _coverage, _size, _order, _ranking, _raters, _slices, _confidence)
    return [worded(result, remark) for topic in topics for remark in topic(scale, result)]


def _chance(scale: Scale, result: Result) -> Iterator[str]:
    figures, figure = result["figures"], FIGURES[chance_corrected(scale)]
    if not value_of(figures, "compared"):
        return
    value, agreement, constant = value_of(figures, figure.name), value_of(figures, "agreement"), result["constant"]
    if value is None:
        yield f"{figure.label} is undefined, because {figures[figure.name]['reason']}. Add rows of another kind."
    elif constant["agreement"] == 1:
        yield (
            f"Agreement is {percent(agreement)} and {figure.label.lower()} {figure.format(value)}, because people gave "
            f"every row “{constant['label']}”: these rows can't show whether the judge tells labels apart."
        )
    elif value < WEAK and agreement >= 0.7 and constant["agreement"] >= 0.7:
        yield (
            f"Agreement is {percent(agreement)} but {figure.label.lower()} only {figure.format(value)}, because one "
            f"label dominates: always answering “{constant['label']}” would score {percent(constant['agreement'])}."
        )
    else:
        words = "too weak for a gate" if value < WEAK else "strong" if value > STRONG else "usable, but not strong"
        yield f"{figure.label} is {figure.format(value)}: agreement beyond chance is {words}."


def _unjudged_in_words(result: Result) -> str:
    """As in “2 unreadable, 1 refused”."""
    counts = {outcome: sum(by_label.values()) for outcome, by_label in result.get("unjudged", {}).items()}
    return ", ".join(f"{counts[outcome]:,} {words}" for outcome, words in _UNJUDGED_WORDS.items() if outcome in counts)


def _coverage(scale: Scale, result: Result) -> Iterator[str]:
    figures = result["figures"]
    coverage, lowest, unresolved = figures["coverage"], figures["lowest_coverage"], figures["unresolved_rate"]
    if coverage["value"] is not None and coverage["value"] < 1:
        yield (
            f"The judge gave a verdict on {count_of(coverage, 'row')} with a reference label. "
            f"The agreement figures leave out the rest: {_unjudged_in_words(result)}."
        )
        if lowest["value"] < 0.8 and lowest["value"] < coverage["value"]:
            judged = count_of(lowest, "row")
            yield f"It judged {judged} labelled “{lowest['label']}”, so its errors there may be hidden."
    if unresolved["value"] and result.get("staged"):
        yield f"The reference judge gave no verdict on {count_of(unresolved, 'row')}. Such rows are left out."
    elif unresolved["value"]:
        yield (
            f"People reached no reference label on {count_of(unresolved, 'labelled row')}. Such rows are left out, and "
            "are often the hard ones: adjudicate them."
        )


def _size(scale: Scale, result: Result) -> Iterator[str]:
    figures = result["figures"]
    compared, rate = value_of(figures, "compared"), figures.get("false_pass_rate", {})
    if rate.get("value") is not None:
        if compared < ENOUGH_TO_QUOTE or rate["n"] < 30:
            yield (
                f"With only {some(rate['n'], 'row')} that people failed, a false-pass rate as high as "
                f"{percent(rate['ceiling'])} can't be ruled out."
            )
    elif rate and compared:
        yield "People failed none of the compared rows, so nothing is known about false passes."
    elif 0 < compared < ENOUGH_TO_QUOTE:
        floor = figures["agreement"]["floor"]
        yield f"With only {some(compared, 'row')}, agreement could be as low as {percent(floor)}."


def _order(scale: Scale, result: Result) -> Iterator[str]:
    figures = result["figures"]
    if scale.kind != Kind.PAIRWISE or not value_of(figures, "compared"):
        return
    first = figures["first_position_rate"]
    if value_of(figures, "swap_consistency") is None:
        yield "Only one order was judged, so a preference for the first or second answer would not show."
    elif first["value"] is not None and not first["low"] <= 0.5 <= first["high"]:
        side, share = ("first", first["value"]) if first["value"] > 0.5 else ("second", 1 - first["value"])
        yield f"The judge favours the answer shown {side}, which wins {percent(share)} of its calls."


def _ranking(scale: Scale, result: Result) -> Iterator[str]:
    tau, alpha = value_of(result["figures"], "rank_tau"), value_of(result["figures"], "alpha")
    if tau is not None and alpha is not None and alpha < WEAK and tau >= 0.7:
        yield (
            "Alpha is low but rank tau is high: the judge is off in a consistent way that keeps the order. "
            "Use it to compare, and don't quote its grades."
        )
    same_order = result.get("ranking", {}).get("same_order")
    if same_order is not None:
        yield f"The judge and people put the rankers in {'the same' if same_order else 'a different'} order."


def _raters(scale: Scale, result: Result) -> Iterator[str]:
    figures = result["figures"]
    alpha, wins = value_of(figures, "human_alpha"), value_of(figures, "alt_test_winning_rate")
    if alpha is not None and alpha < WEAK:
        yield (
            f"Your raters reach an alpha of only {FIGURES['human_alpha'].format(alpha)} with each other. "
            "Make the rubric clearer before tuning the judge."
        )
    if value_of(figures, "rater_gap") is not None and figures["rater_gap"]["high"] < 0:
        gap = FIGURES["rater_gap"].format(-figures["rater_gap"]["value"]).lstrip("+")
        yield f"The judge agrees with a rater less often than another rater does, by {gap}."
    if wins is not None:
        verdict = "can" if wins >= 0.5 else "is not shown to be able to"
        yield f"By the Alternative Annotator Test, the judge {verdict} stand in for a rater."


def weakest_first(result: Result) -> list[tuple[str, str, Result]]:
    """Every slice as (field, value, its part of the result), by rising agreement. Those with too few rows come last."""
    slices = [(field, value, part) for field, values in result["slices"].items() for value, part in values.items()]
    return sorted(
        slices, key=lambda each: ("too_few" in each[2], value_of(each[2]["figures"], "agreement") or 0, each[:2])
    )


def _slices(scale: Scale, result: Result) -> Iterator[str]:
    overall = value_of(result["figures"], "agreement")
    for field, value, part in weakest_first(result):
        agreement = part["figures"]["agreement"]
        if "too_few" not in part and agreement["high"] < overall:
            yield (
                f"The judge is weak where {field} is {value}: agreement is {percent(agreement['value'])} there, "
                f"and {percent(overall)} overall."
            )
            break
    for field, count in result.get("slices_left_out", {}).items():
        yield f"The slice field {field} has too many values to show. The largest are measured, and {count:,} are not."


def _confidence(scale: Scale, result: Result) -> Iterator[str]:
    if "confidence" not in result:
        return
    if result["confidence"]["informative"] is False:
        yield "The judge's confidence tells nothing on these rows: it is not clearly surer when right than when wrong."
        return
    certified = [each for each in result["confidence"]["certified"] if each["threshold"] is not None]
    if not certified:
        yield "No confidence threshold is certified, so no verdict can go unreviewed on its confidence alone."
        return
    strictest = certified[0]
    yield (
        f"Verdicts with a confidence of {strictest['threshold']} or more can go unreviewed if "
        f"{percent(strictest['tolerated'])} disagreement is tolerable. They are "
        f"{percent(strictest['automated']['value'])} of the rows."
    )
