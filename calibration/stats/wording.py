"""A result in plain sentences."""

import re
from collections.abc import Iterator
from typing import Any

from calibration.stats.bars import chance_corrected
from calibration.stats.catalogue import FIGURES, percent
from calibration.stats.estimates import Figures, Result
from registry.judges.outcomes import Outcome
from registry.rubrics.scales import Kind, Scale

WEAK, STRONG = 0.6, 0.8
ENOUGH_TO_QUOTE = 100
_NOTABLE_LEAN = 0.25

UNJUDGED_WORDS = {
    Outcome.ABSTAINED: "“cannot judge”",
    Outcome.UNREADABLE: "unreadable",
    Outcome.REFUSED: "refused",
    Outcome.TRUNCATED: "cut short",
    Outcome.ERROR: "failed with an error",
    Outcome.MISSING: "missing",
}


_PEOPLE = re.compile(r"“[^”]*”|where .*? there,|\b(?:[Pp]eople|your team)\b")


def of_reference_judge(sentence: str) -> str:
    """A sentence about people, said of the judge that stands in for them. Labels and slices keep their names."""
    words = {"people": "the reference judge", "People": "The reference judge", "your team": "the reference judge"}
    return _PEOPLE.sub(lambda found: words.get(found[0], found[0]), sentence)


def _worded(result: Result, sentence: str) -> str:
    return of_reference_judge(sentence) if result.get("staged") else sentence


def finding(scale: Scale, result: Result) -> str:
    """The one sentence to lead with."""
    return _worded(result, _finding(scale, result))


def _finding(scale: Scale, result: Result) -> str:
    figures = result["figures"]
    if not _value(figures, "labelled"):
        return "No row is labelled yet, so there is nothing to measure the judge against."
    if _value(figures, "coverage") is None:
        return "People reached no reference label on any row, so there is nothing to measure the judge against."
    if not _value(figures, "compared"):
        return "The judge gave no usable verdict on any row that has a reference label."
    agreement = figures["agreement"]
    if agreement["count"] == agreement["n"]:
        rows = "the one row" if agreement["n"] == 1 else f"all {agreement['n']:,} rows"
        unjudged = figures["coverage"]["n"] - agreement["n"]
        if unjudged:
            return (
                f"The judge agreed with your team on {rows} that it judged, but gave no verdict on {unjudged:,} more."
            )
        return f"The judge agreed with your team on {rows}."
    if _value(figures, "false_passes") or _value(figures, "false_fails"):
        return _on_passing(figures)
    if scale.kind == Kind.GRADED:
        return _on_grades(figures)
    if scale.kind == Kind.PAIRWISE:
        return _on_pairs(figures)
    return _on_categories(result)


def _on_passing(figures: Figures) -> str:
    passes, fails = figures["false_pass_rate"], figures["false_fail_rate"]
    false_passes, false_fails = _value(figures, "false_passes"), _value(figures, "false_fails")
    passed = f"passed {_of(passes, 'answer')} that people failed" if false_passes else ""
    failed = f"failed {_of(fails, 'answer')} that people passed" if false_fails else ""
    # A judge leans only if the counts and the rates say the same, since a rare class can set them at odds.
    if false_passes >= 2 * false_fails and (not false_fails or passes["value"] >= 1.5 * fails["value"]):
        return f"The judge is more lenient than your team: it {passed}."
    if false_fails >= 2 * false_passes and (not false_passes or fails["value"] >= 1.5 * passes["value"]):
        return f"The judge is stricter than your team: it {failed}{f', yet {passed}' if passed else ''}."
    return f"The judge errs both ways: it {passed}, and {failed}."


def _on_grades(figures: Figures) -> str:
    lean = figures["lean"]["value"]
    closeness = (
        f"it gave the same grade on {_of(figures['agreement'], 'row')}, "
        f"and was within one grade on {percent(figures['within_one']['value'])}"
    )
    if abs(lean) < _NOTABLE_LEAN:
        return f"The judge grades about as high as your team: {closeness}."
    side = "higher" if lean > 0 else "lower"
    return f"The judge grades {side} than your team, by {abs(lean):.1f} on average: {closeness}."


def _on_pairs(figures: Figures) -> str:
    swap = figures["swap_consistency"]
    if swap["value"] is not None and swap["value"] < 0.8:
        changed = _of({"count": swap["n"] - swap["count"], "n": swap["n"]}, "pair")
        return f"The order of the answers sways the judge: swapping them changed its call on {changed}."
    return f"The judge made the same call as your team on {_of(figures['agreement'], 'pair')}."


def _on_categories(result: Result) -> str:
    labels, counts = result["confusion"]["labels"], result["confusion"]["counts"]
    places = range(len(labels))
    mistakes = [(meant, given) for meant in places for given in places if meant != given]
    meant, given = max(mistakes, key=lambda cell: counts[cell[0]][cell[1]])
    return (
        f"The judge chose the same category as your team on {_of(result['figures']['agreement'], 'row')}; "
        f"its commonest mistake is to call “{labels[meant]}” “{labels[given]}”."
    )


def remarks(scale: Scale, result: Result) -> list[str]:
    """What a reader could miss or misread in the figures, the most telling first."""
    topics = (_chance, _coverage, _size, _order, _ranking, _raters, _slices, _confidence)
    return [_worded(result, remark) for topic in topics for remark in topic(scale, result)]


def _chance(scale: Scale, result: Result) -> Iterator[str]:
    figures, figure = result["figures"], FIGURES[chance_corrected(scale)]
    if not _value(figures, "compared"):
        return
    value, agreement, constant = _value(figures, figure.name), _value(figures, "agreement"), result["constant"]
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
        words = "too weak to ship on" if value < WEAK else "strong" if value > STRONG else "usable, but not strong"
        yield f"{figure.label} is {figure.format(value)}: agreement beyond chance is {words}."


def unjudged_in_words(result: Result) -> str:
    """As in “2 unreadable, 1 refused”."""
    counts = {outcome: sum(by_label.values()) for outcome, by_label in result.get("unjudged", {}).items()}
    return ", ".join(f"{counts[outcome]:,} {words}" for outcome, words in UNJUDGED_WORDS.items() if outcome in counts)


def _coverage(scale: Scale, result: Result) -> Iterator[str]:
    figures = result["figures"]
    coverage, lowest, unresolved = figures["coverage"], figures["lowest_coverage"], figures["unresolved_rate"]
    if coverage["value"] is not None and coverage["value"] < 1:
        yield (
            f"The judge gave a verdict on {_of(coverage, 'row')} with a reference label. "
            f"The agreement figures leave out the rest: {unjudged_in_words(result)}."
        )
        if lowest["value"] < 0.8 and lowest["value"] < coverage["value"]:
            yield f"It judged {_of(lowest, 'row')} labelled “{lowest['label']}”, so its errors there may be hidden."
    if unresolved["value"] and result.get("staged"):
        yield f"The reference judge gave no verdict on {_of(unresolved, 'row')}. Such rows are left out."
    elif unresolved["value"]:
        yield (
            f"People reached no reference label on {_of(unresolved, 'labelled row')}. Such rows are left out, and "
            "are often the hard ones: adjudicate them."
        )


def _size(scale: Scale, result: Result) -> Iterator[str]:
    figures = result["figures"]
    compared, rate = _value(figures, "compared"), figures.get("false_pass_rate", {})
    if rate.get("value") is not None:
        if compared < ENOUGH_TO_QUOTE or rate["n"] < 30:
            yield (
                f"With only {_some(rate['n'], 'row')} that people failed, a false-pass rate as high as "
                f"{percent(rate['ceiling'])} can't be ruled out."
            )
    elif rate and compared:
        yield "People failed none of the compared rows, so nothing is known about false passes."
    elif 0 < compared < ENOUGH_TO_QUOTE:
        floor = figures["agreement"]["floor"]
        yield f"With only {_some(compared, 'row')}, agreement could be as low as {percent(floor)}."


def _order(scale: Scale, result: Result) -> Iterator[str]:
    figures = result["figures"]
    if scale.kind != Kind.PAIRWISE or not _value(figures, "compared"):
        return
    first = figures["first_position_rate"]
    if _value(figures, "swap_consistency") is None:
        yield "Only one order was judged, so a preference for the first or second answer would not show."
    elif first["value"] is not None and not first["low"] <= 0.5 <= first["high"]:
        side, share = ("first", first["value"]) if first["value"] > 0.5 else ("second", 1 - first["value"])
        yield f"The judge favours the answer shown {side}, which wins {percent(share)} of its calls."


def _ranking(scale: Scale, result: Result) -> Iterator[str]:
    tau, alpha = _value(result["figures"], "rank_tau"), _value(result["figures"], "alpha")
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
    alpha, wins = _value(figures, "human_alpha"), _value(figures, "alt_test_winning_rate")
    if alpha is not None and alpha < WEAK:
        yield (
            f"Your raters reach an alpha of only {FIGURES['human_alpha'].format(alpha)} with each other. "
            "Make the rubric clearer before tuning the judge."
        )
    if _value(figures, "rater_gap") is not None and figures["rater_gap"]["high"] < 0:
        gap = FIGURES["rater_gap"].format(-figures["rater_gap"]["value"]).lstrip("+")
        yield f"The judge agrees with a rater less often than another rater does, by {gap}."
    if wins is not None:
        verdict = "can" if wins >= 0.5 else "is not shown to be able to"
        yield f"By the Alternative Annotator Test, the judge {verdict} stand in for a rater."


def weakest_first(result: Result) -> list[tuple[str, str, Result]]:
    """Every slice as (field, value, its part of the result), by rising agreement. Those with too few rows come last."""
    slices = [(field, value, part) for field, values in result["slices"].items() for value, part in values.items()]
    return sorted(
        slices, key=lambda each: ("too_few" in each[2], _value(each[2]["figures"], "agreement") or 0, each[:2])
    )


def _slices(scale: Scale, result: Result) -> Iterator[str]:
    overall = _value(result["figures"], "agreement")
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


def _value(figures: Figures, name: str) -> Any:
    return figures.get(name, {}).get("value")


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _of(rate: dict[str, Any], noun: str) -> str:
    """As in “4 of the 16 answers”."""
    if rate["count"] == rate["n"]:
        return f"the one {noun}" if rate["n"] == 1 else f"all {_some(rate['n'], noun)}"
    return f"{rate['count']:,} of the {_some(rate['n'], noun)}"
