"""A result as text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from calibration.stats.bars import MET, MISSED, PRESETS, Condition, chance_corrected
from calibration.stats.catalogue import FIGURES, figures_for, percent
from calibration.stats.estimates import Estimate, Figures, Result
from calibration.stats.remarks import remarks, weakest_first
from calibration.stats.wording import finding
from labelling.tables.errors import shortened
from registry.rubrics.scales import Scale

_WIDTH = 100
_WIDEST_MATRIX = 12
_MOST_LISTED = 20
_RATE = FIGURES["agreement"]
"""Formats any rate."""


def report(scale: Scale, result: Result) -> str:
    """`result` is that of `measure`, to which `compare` may add `bar`, `repeated_rows` and `unmatched_rows`."""
    sections = (_lead, _bar, _figures, _confusion, _categories, _raters, _slices, _confidence, _rankers, _remarks)
    return "\n\n".join(filter(None, ("\n".join(section(scale, result)) for section in sections)))


def _lead(scale: Scale, result: Result) -> Iterator[str]:
    yield _paragraph(finding(scale, result))


def _bar(scale: Scale, result: Result) -> Iterator[str]:
    if "bar" not in result:
        return
    bar = result["bar"]
    preset = PRESETS[bar["preset"]]
    outcome = {MET: "meets", MISSED: "misses"}.get(bar["outcome"], "is not yet shown to meet")
    yield f"The judge {outcome} the bar “{preset.name}”."
    if preset.untouched:
        yield "This bar holds only on rows that the judge was never tuned on."
    yield from _table(
        [
            [each["state"].capitalize(), str(Condition.from_dict(each["condition"])), each["shown"], each["why"]]
            for each in bar["conditions"]
        ],
        most=200,
    )


def _figures(scale: Scale, result: Result) -> Iterator[str]:
    rows = [["Figure", "Value", "95% interval", "Counts"]]
    for figure in figures_for(scale):
        found = result["figures"].get(figure.name)
        if found is not None:
            rows.append([figure.label, figure.format(found["value"]), figure.format_interval(found), _counts(found)])
    yield from _table(rows)


def _counts(found: Estimate) -> str:
    return f"{found['count']:,} of {found['n']:,}" if "count" in found else found.get("reason", "")


def _confusion(scale: Scale, result: Result) -> Iterator[str]:
    labels, counts = result["confusion"]["labels"], result["confusion"]["counts"]
    if len(labels) <= _WIDEST_MATRIX:
        rows = [
            [f"People: {label}", *(f"{count:,}" for count in row)] for label, row in zip(labels, counts, strict=True)
        ]
        yield from _table([["Judge:", *labels], *rows])


def _categories(scale: Scale, result: Result) -> Iterator[str]:
    yield from _headed(
        ["Category", "Missed", "Wrongly given", "Most often taken for"],
        [
            [name, _rate(errors["missed"]), _rate(errors["wrong"]), errors["mistaken_for"] or ""]
            for name, errors in result.get("categories", {}).items()
        ],
    )


def _raters(scale: Scale, result: Result) -> Iterator[str]:
    sides = [(f"Judge and {name}", part["figures"]) for name, part in result.get("raters", {}).items()]
    sides += [(" and ".join(pair["raters"]), pair["figures"]) for pair in result.get("rater_pairs", [])]
    rows = [[name, _rate(figures["agreement"]), _with_interval("kappa", figures)] for name, figures in sides]
    yield from _headed(["Between", "Agreement", "Kappa"], rows)


def _slices(scale: Scale, result: Result) -> Iterator[str]:
    names = ["agreement", *(["false_pass_rate", "false_fail_rate"] if scale.passing else [chance_corrected(scale)])]
    rows = [
        [
            f"{shortened(field, 20)}: {value}",
            f"{part['figures']['compared']['value']:,}",
            *(["too few rows"] if "too_few" in part else (_with_interval(name, part["figures"]) for name in names)),
        ]
        for field, value, part in weakest_first(result)
    ]
    yield from _headed(["Slice, weakest first", "Rows", *(FIGURES[name].label for name in names)], rows)


def _confidence(scale: Scale, result: Result) -> Iterator[str]:
    if "confidence" not in result:
        return
    bands, certified = result["confidence"]["bands"], result["confidence"]["certified"]
    yield from _headed(["Confidence", "Agreement"], [[band["name"], _rate(band["agreement"])] for band in bands])
    yield ""
    yield from _headed(
        ["Tolerated disagreement", "Certified from", "Rows automated"],
        [
            [percent(each["tolerated"])]
            + (["none"] if each["threshold"] is None else [str(each["threshold"]), _rate(each["automated"])])
            for each in certified
        ],
    )


def _rankers(scale: Scale, result: Result) -> Iterator[str]:
    yield from _headed(
        ["Ranker", "nDCG@10 by people", "By the judge", "Rank tau"],
        [
            [name, f"{part['reference']:.4f}", f"{part['judge']:.4f}", _with_interval("rank_tau", part["figures"])]
            for name, part in result.get("ranking", {}).get("rankers", {}).items()
        ],
    )


def _remarks(scale: Scale, result: Result) -> Iterator[str]:
    for remark in remarks(scale, result):
        yield _paragraph(remark, "- ")
    if repeated := result.get("repeated_rows"):
        yield _paragraph(f"Rows left out because they repeat an earlier row, id and all: {repeated:,}.", "- ")
    for name, numbers in result.get("unmatched_rows", {}).items():
        first = ", ".join(map(str, numbers[:_MOST_LISTED])) + (", …" if numbers[_MOST_LISTED:] else "")
        yield _paragraph(
            f"Rows of {shortened(name)} left out because they match none of the first file: {len(numbers):,} "
            f"(row numbers: {first}).",
            "- ",
        )


def _rate(found: Estimate) -> str:
    if found["value"] is None:
        return "undefined"
    return f"{percent(found['value'])} ({_RATE.format_interval(found)}), {_counts(found)}"


def _with_interval(name: str, figures: Figures) -> str:
    figure, found = FIGURES[name], figures[name]
    return figure.format(found["value"]) + (f" ({figure.format_interval(found)})" if "low" in found else "")


def _paragraph(text: str, bullet: str = "") -> str:
    return textwrap.fill(shortened(text, 500), _WIDTH, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def _headed(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return _table([header, *rows]) if rows else []


def _table(rows: Sequence[Sequence[str]], most: int = 60) -> list[str]:
    """Cells may hold a user's text, so `shortened` takes out their control characters."""
    cells = [[shortened(cell, most) for cell in row] for row in rows]
    widths = [max(len(row[column]) for row in cells if column < len(row)) for column in range(len(cells[0]))]
    return ["  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells]
