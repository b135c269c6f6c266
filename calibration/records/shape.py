"""The shape of a judge's error. Each part is a sentence and a picture, or None where it doesn't apply."""

from collections import Counter
from typing import Any
from urllib.parse import urlencode

from calibration.records import charts
from calibration.records.display import Line, line
from calibration.records.models import Doubt, Record
from calibration.stats.catalogue import FIGURES, percent
from calibration.stats.estimates import Estimate, Result
from calibration.stats.remarks import weakest_first
from registry.rubrics.scales import Kind

Part = dict[str, Any] | None

MOST_LISTED, MOST_POINTS = 8, 1000
_FARTHEST = 4
"""Gaps of so many grades or more share a column."""


def shape_of(record: Record, result: Result) -> dict[str, Part]:
    if not result["figures"]["compared"]["value"]:
        return {}
    parts = {
        "order": _order,
        "categories": _categories,
        "lean": _lean,
        "ranking": _ranking,
        "slices": _slices,
        "confidence": _confidence,
        "ceiling": _ceiling,
    }
    found = {name: part(record, result) for name, part in parts.items()}
    return {
        name: part | {"sentence": record.calibration.worded(part["sentence"])} for name, part in found.items() if part
    }


def _rate(label: str, found: Estimate, note: str = "", limit: float | None = None, **rows: str) -> Line:
    """A share in a table of figures. `rows` is the filter that opens it."""
    shown = line(FIGURES["agreement"], found, limit=limit)
    return shown._replace(label=label, note=shown.note if found["value"] is None else note, rows=urlencode(rows))


def _order(record: Record, result: Result) -> Part:
    swap, first = (result["figures"].get(name, {}) for name in ("swap_consistency", "first_position_rate"))
    if swap.get("value") is None:
        return None
    changed = swap["n"] - swap["count"]
    sentence = f"Swapping the two answers changed its call on {changed:,} of {swap['n']:,} pairs"
    sentence += ", which count as ties." if changed else "."
    if first["value"] is not None:
        side = "first" if first["low"] > 0.5 else "second" if first["high"] < 0.5 else ""
        sentence += f" It favours the answer shown {side}." if side else " It clearly favours neither place."
    won = first.get("count", 0)
    return {
        "sentence": sentence,
        "columns": charts.columns({"Shown first": won, "Shown second": first.get("n", 0) - won}),
        "changed": changed,
        "rows": urlencode({"doubt": Doubt.ORDER.value}),
    }


def _categories(record: Record, result: Result) -> Part:
    if not (errors := result.get("categories")):
        return None
    used = {name: each for name, each in errors.items() if each["missed"].get("n") or each["wrong"].get("n")}
    ordered = sorted(used.items(), key=lambda pair: -(pair[1]["missed"]["value"] or 0))
    name, worst = ordered[0]
    sentence = "It missed no row of any category."
    if missed := worst["missed"].get("count"):
        sentence = (
            f"It is weakest on “{name}”: it missed {missed:,} of {worst['missed']['n']:,} such rows, "
            f"most often calling them “{worst['mistaken_for']}”."
        )
    return {
        "sentence": sentence,
        "missed": [
            _rate(
                name,
                each["missed"],
                f"Mostly taken for “{other}”." if other else "",
                kind="disagreements",
                reference=name,
            )
            for name, each in ordered
            for other in [each["mistaken_for"]]
            if each["missed"].get("n")
        ],
        "wrong": [
            _rate(name, each["wrong"], kind="disagreements", value=name)
            for name, each in ordered
            if each["wrong"].get("n")
        ],
    }


def _lean(record: Record, result: Result) -> Part:
    if record.calibration.scale.kind != Kind.GRADED:
        return None
    counts, lean = result["confusion"]["counts"], result["figures"]["lean"]
    reach, gaps = min(len(counts) - 1, _FARTHEST), Counter[int]()
    for meant, row in enumerate(counts):
        for given, count in enumerate(row):
            gaps[max(-reach, min(reach, given - meant))] += count
    higher, lower = (sum(count for gap, count in gaps.items() if gap * side > 0) for side in (1, -1))
    leaning = (
        "is more generous"
        if lean["low"] > 0
        else "is harsher"
        if lean["high"] < 0
        else "leans no further than chance could explain"
    )

    def label(gap: int) -> str:
        beyond = "≥" if gap > 0 else "≤"
        return f"{beyond * (abs(gap) == reach < len(counts) - 1)}{gap:+}" if gap else "same"

    return {
        "sentence": f"The judge {leaning}: it graded higher than people on {higher:,} of {lean['n']:,} rows, and lower "
        f"on {lower:,}. The mean gap is {FIGURES['lean'].format(lean['value'])} grades.",
        "columns": charts.columns({label(gap): gaps[gap] for gap in range(-reach, reach + 1)}),
    }


def _ranking(record: Record, result: Result) -> Part:
    if not (ranking := result.get("ranking")):
        return None
    figures, queries = result["figures"], ranking["queries"]
    count, tau = figures["queries_moved"]["value"], figures["rank_tau"]["value"]
    by_shift = sorted(queries, key=lambda each: -abs(each["judge"] - each["reference"]))
    step = len(queries) // (MOST_POINTS + 1) + 1
    points = [
        charts.Point(each["reference"], each["judge"], each["query"] or "", place < count)
        for place, each in list(enumerate(by_shift))[::step]
    ]
    order = "" if tau is None else f" The two order the queries {'much alike' if tau >= 0.7 else 'differently'}."
    named = [each | {"rows": urlencode({"group": each["query"]})} for each in by_shift[:count] if each["query"]]
    return {
        "sentence": f"With the judge's grades in place of people's, nDCG@10 moves by 0.1 or more on {count:,} of "
        f"{len(queries):,} queries.{order}",
        "chart": charts.square(points[::-1], f"nDCG@10: {record.calibration.people.lower()}", "nDCG@10: judge"),
        "step": step,
        "lines": [
            line(FIGURES[name], figures[name], record.calibration.worded(FIGURES[name].explanation))
            for name in ("rank_tau", "ndcg_shift")
        ],
        "rankers": sorted(ranking["rankers"].items(), key=lambda pair: -pair[1]["reference"]),
        "same_order": ranking["same_order"],
        "moved": named[:MOST_LISTED],
        "more_moved": named[MOST_LISTED:MOST_POINTS],
        "withheld": count - len(named),
    }


def _slices(record: Record, result: Result) -> Part:
    overall = result["figures"]["agreement"]
    # A slice that holds every row says nothing new.
    slices = [each for each in weakest_first(result) if each[2]["figures"]["compared"]["value"] < overall["n"]]
    if not slices:
        return None
    lines = [_slice_line(*each, overall["value"]) for each in slices]
    field, value, weakest = slices[0]
    found = weakest["figures"]["agreement"]
    if "too_few" in weakest:
        sentence = "Every slice has too few rows to say where the judge is weak."
    elif found["high"] < overall["value"]:
        sentence = (
            f"The judge is weakest where {field} is “{value}”: it agrees on {percent(found['value'])} of those rows, "
            f"against {percent(overall['value'])} overall."
        )
    else:
        sentence = f"The weakest slice is not clearly under the overall agreement of {percent(overall['value'])}."
    return {
        "sentence": sentence,
        "lines": lines[:MOST_LISTED],
        "more": lines[MOST_LISTED:],
        "withheld": result.get("slices_withheld"),
    }


def _slice_line(field: str, value: str, part: Result, overall: float) -> Line:
    figures, label = part["figures"], f"{field}: {value}"
    rows = urlencode({"kind": "compared", "slice": field, "slice_value": value})
    if "too_few" in part:
        counts = f"{figures['compared']['value']:,} compared"
        return Line("agreement", label, "", "too few rows", counts, rows, "", None, None, None, None)
    errors = [(FIGURES[name].label, figures.get(name, {})) for name in ("false_pass_rate", "false_fail_rate")]
    note = " ".join(f"{words}: {rate['count']:,} of {rate['n']:,}." for words, rate in errors if rate.get("count"))
    return _rate(label, figures["agreement"], note, overall)._replace(rows=rows)


def _confidence(record: Record, result: Result) -> Part:
    if not (found := result.get("confidence")):
        return None
    bands = found["bands"]
    points = [
        charts.Point(
            band["confidence"],
            rate["value"],
            f"{band['name']}: right on {rate['count']:,} of {rate['n']:,}",
            interval=(rate["low"], rate["high"]),
        )
        for band in bands
        if band["confidence"] is not None and (rate := band["agreement"])
    ]
    sentences = {
        True: "Its confidence is worth reading: it is surer when it is right than when it is wrong.",
        False: "Its confidence tells nothing on these rows: it is not clearly surer when right than when wrong.",
        None: "These verdicts are all right, or all wrong, so they can't show whether its confidence tells them apart.",
    }
    return {
        "sentence": sentences[found["informative"]],
        "chart": points and charts.square(points, "The judge's confidence", "How often it is right", as_percent=True),
        "bands": [_rate(f"Confidence {band['name']}", band["agreement"]) for band in reversed(bands)],
        "scores": [
            line(FIGURES[name], each)
            for name in ("brier", "calibration_error")
            if (each := result["figures"].get(name))
        ],
        "certified": [
            (percent(each["tolerated"]), each["threshold"], _rate("", each["automated"])) for each in found["certified"]
        ],
    }


def _ceiling(record: Record, result: Result) -> Part:
    gap = result["figures"].get("rater_gap", {})
    if gap.get("value") is None:
        return None
    size = FIGURES["rater_gap"].format(abs(gap["value"])).lstrip("+")
    if gap["high"] < 0:
        sentence = f"The judge is below your raters: it agrees with a rater {size} less often than another rater does."
    elif gap["low"] > 0:
        sentence = f"The judge is as good as your raters: it agrees with a rater {size} more often than another does."
    else:
        interval = FIGURES["rater_gap"].format_interval(gap)
        sentence = f"These rows can't tell the judge from a rater: the gap between them is anywhere from {interval}."
    return {"sentence": sentence, "alt_test": _alt_test(result)}


def _alt_test(result: Result) -> str:
    wins, advantage = (result["figures"].get(f"alt_test_{name}", {}) for name in ("winning_rate", "advantage"))
    if wins.get("value") is None:
        return "It takes three raters, with 30 rows each, to ask whether the judge could replace one of them."
    return (
        f"The judge {'can' if wins['value'] >= 0.5 else 'is not shown to be able to'} stand in for a rater. Each rater "
        f"was left out in turn, and the judge proved nearly as close to the others for {percent(wins['value'])} of "
        f"them; it takes half. It was at least as close on {percent(advantage['value'])} of the rows."
    )
