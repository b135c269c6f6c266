"""A record's figures, matrix and conditions, shaped for a page."""

import re
from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple
from urllib.parse import urlencode

from calibration.bars.models import Requirement
from calibration.records.models import Calibration, Doubt
from calibration.stats.bars import MET, MISSED, UNDECIDED, Condition
from calibration.stats.catalogue import FIGURES, Figure, figures_for, percent
from calibration.stats.estimates import Estimate, Result
from calibration.stats.remarks import ENOUGH_TO_QUOTE
from calibration.stats.wording import some
from labelling.labels.models import Blind
from labelling.sets.models import Sampling
from registry.rubrics.scales import Kind, Scale

TONES = {MET: ("good", "✓"), MISSED: ("bad", "✕"), UNDECIDED: ("warn", "…")}
ERRORS = (
    *("false_pass_rate", "false_fail_rate", "contamination", "agreement", "within_one", "lean", "kappa"),
    *("pass_fail_kappa", "weighted_kappa", "alpha", "swap_consistency", "first_position_rate"),
)
PEOPLE = ("human_agreement", "human_alpha", "rater_gap", "alt_test_winning_rate", "alt_test_advantage")
COVERAGE = ("coverage", "lowest_coverage", "abstention_rate", "unresolved_rate")

_BLINDNESS = {Blind.YES: "Given blind", Blind.NO: "Not given blind", Blind.UNKNOWN: "Not known to be blind"}
_ROWS_BEHIND = {
    "false_pass_rate": {"kind": "false-pass"},
    "false_fail_rate": {"kind": "false-fail"},
    "contamination": {"kind": "false-pass"},
    "agreement": {"kind": "agree"},
    "within_one": {"kind": "compared"},
    "swap_consistency": {"doubt": Doubt.ORDER.value},
    "coverage": {"kind": "compared"},
    "lowest_coverage": {"kind": "unjudged"},
    "abstention_rate": {"kind": "unjudged", "outcome": "abstained"},
    "unresolved_rate": {"kind": "unresolved"},
}
"""A figure that counts anything but rows, such as pairs of labels, opens none."""


class Line(NamedTuple):
    """One figure in a table. `point`, `low`, `high` and `limit` are places on a track from 0 to 100."""

    name: str
    label: str
    note: str
    value: str
    counts: str
    rows: str
    """The query that opens the rows behind the counts."""
    interval: str
    point: float | None
    low: float | None
    high: float | None
    limit: float | None


def line(figure: Figure, found: Estimate, note: str = "", limit: float | None = None) -> Line:
    # Kappa below 0 is rare, and would waste half of the track.
    start = 0 if figure.unit == "index" and min(found.get("low", 0), found["value"] or 0) >= 0 else figure.lowest

    def place(value: float | None) -> float | None:
        if value is None or figure.highest is None:
            return None
        return round(100 * max(0, value - start) / (figure.highest - start), 1)

    return Line(
        figure.name,
        figure.label,
        f"Undefined: {found['reason']}." if found["value"] is None else note or figure.explanation,
        figure.format(found["value"]),
        f"{found['count']:,} of {found['n']:,}" if "count" in found else "",
        urlencode(_ROWS_BEHIND.get(figure.name, {})),
        re.sub(r"^([\d.%]+) to (?=\d)", r"\1–", figure.format_interval(found).replace(" points to", " to")),
        *map(place, (found["value"], found.get("low"), found.get("high"), limit)),
    )


def lines(calibration: Calibration, result: Result, names: tuple[str, ...]) -> list[Line]:
    limits = {each.figure: each.limit for each in calibration.bar_version.conditions if not each.slice_name}
    notes, figures = dict(_notes(calibration, result)), result["figures"]
    return [
        line(
            figure,
            figures[figure.name],
            calibration.worded(notes.get(figure.name, figure.explanation)),
            limits.get(figure.name),
        )
        for figure in figures_for(calibration.scale)
        if figure.name in names and figure.name in figures
    ]


def _notes(calibration: Calibration, result: Result) -> Iterator[tuple[str, str]]:
    if constant := result.get("constant"):
        yield "agreement", f"Always answering “{constant['label']}” would score {percent(constant['agreement'])}."
    if (alpha := result["figures"].get("human_alpha", {}).get("value")) is not None:
        yield (
            "kappa",
            f"Beyond chance. Your raters reach an alpha of {FIGURES['human_alpha'].format(alpha)} with each other.",
        )
    if list(calibration.set_version.splits[calibration.split]["sampled"]) == [Sampling.RANDOM]:
        yield "contamination", "Failures among its passes. These rows are a random sample, so it describes production."
    else:
        yield "contamination", "Failures among its passes, on these rows only: they aren't known to be a random sample."


def matrix(scale: Scale, result: Result) -> list[dict[str, Any]]:
    labels, counts = result["confusion"]["labels"], result["confusion"]["counts"]
    # On a long scale most grades are never used.
    used = [at for at in range(len(labels)) if len(labels) <= 11 or any(counts[at]) or any(row[at] for row in counts)]
    largest = max(map(max, counts)) or 1

    def cell(meant: int, given: int) -> dict[str, Any]:
        count, agree = counts[meant][given], meant == given
        tone, words = ("good", "agree") if agree else ("bad", "false pass") if given == 0 else ("warn", "false fail")
        if scale.kind != Kind.PASS_FAIL:
            tone, words = f"heat-{ceil(5 * count / largest)}{' diagonal' * agree}", ""
        elif not agree and count != 1:
            words += "es" if given == 0 else "s"
        rows = urlencode({"kind": "compared", "reference": labels[meant], "value": labels[given]})
        return {"count": count, "tone": tone, "words": words, "rows": rows}

    return [{"label": labels[meant], "cells": [cell(meant, given) for given in used]} for meant in used]


def conditions(assessment: dict[str, Any]) -> list[dict[str, Any]]:
    """Those that aren't met come first."""
    worded = [each | {"words": str(Condition.from_dict(each["condition"]))} for each in assessment["conditions"]]
    worded += [each | {"words": Requirement(each["requirement"]).label} for each in assessment["requirements"]]
    return sorted(worded, key=lambda each: [MISSED, UNDECIDED, MET].index(each["state"]))


def pair_lines(parts: dict[str, Any]) -> list[tuple[str, Line, Line]]:
    """Agreement and kappa for each named rater, or pair of raters."""
    return [
        (name, *(line(FIGURES[figure], part["figures"][figure]) for figure in ("agreement", "kappa")))  # type: ignore[misc]
        for name, part in parts.items()
    ]


def reservation(summary: dict[str, Any]) -> str:
    """Why a record is provisional, with the error rate that it can't rule out."""
    figures = summary["figures"]
    if not figures:
        return "tuned rows, or few"
    compared, rate = figures["compared"]["value"], figures.get("false_pass_rate", {})
    why = "tuned rows" if summary["tuned_rows"] and compared >= ENOUGH_TO_QUOTE else some(compared, "row")
    return why + (f", false passes may reach {percent(rate['ceiling'])}" if "ceiling" in rate else "")


def provenance(calibration: Calibration) -> dict[str, Any]:
    """Who labelled the rows, how, and how the rows were chosen."""
    counts, names = calibration.set_version.splits[calibration.split], calibration.set_version.raters
    labels = sum(counts["blind"].values())
    people = f"{len(counts['raters'])} raters" if len(counts["raters"]) != 1 else "one person"
    how = "blind " if counts["blind"].get(Blind.YES) == labels else ""
    labelled = f"labelled {how}by {people}" if labels else "with reference labels only"
    return {
        "rows": counts["rows"],
        "labelled": "against another judge's verdicts" if calibration.staged else labelled,
        "raters": {names[pk]: count for pk, count in counts["raters"].items()},
        "blind": [(_BLINDNESS[each], counts["blind"][each], labels) for each in Blind if each in counts["blind"]],
        "sampled": {each.label: counts["sampled"][each] for each in Sampling if each in counts["sampled"]},
        "adjudicated": sum(counts["adjudications"].values()),
    }


def side_by_side(calibrations: list[Calibration]) -> list[tuple[str, list[Line | None]]]:
    results = [each.record.result["figures"] for each in calibrations]
    return [
        (figure.label, [line(figure, figures[name]) if name in figures else None for figures in results])
        for name, figure in FIGURES.items()
        if name in (*ERRORS, "rank_tau", "coverage") and any(name in figures for figures in results)
    ]
