"""People against people on a set as it stands, before any judge is called."""

from collections import defaultdict
from typing import Any

import orjson

from calibration.stats.estimates import Figures
from calibration.stats.rows import Row
from labelling.exposure.door import Door
from labelling.labels.counting import Vote, opinions_on
from labelling.labels.raters import rater_names
from labelling.sets.models import Set
from registry.judges.outcomes import NO_ANSWER
from registry.rubrics.scales import FAIL, PASS, UNCLEAR, Kind, Scale
lazy from calibration.stats import raters
lazy from calibration.stats.intervals import Resampler
lazy from calibration.stats.ratings import line_up

MOST_ROWS = 3000
"""The newest rows are enough to tell whether people agree, and keep the page quick."""
MOST_SLICES = 20
HANDFUL, HANDFUL_SHARE = 5, 0.1
_MET_OR_NOT = Scale.parse("pass-fail")


def compare_raters(door: Door, target: Set) -> dict[str, Any]:
    """Over the rows with two labels or more, as given before adjudication."""
    wording = target.rubric_version
    shared = door.not_owed(target.entries.filter(votes__gt=1)).order_by("-id")
    entries = list(shared.values_list("item", "slices_json", "group")[:MOST_ROWS])
    opinions = opinions_on(wording, [entry[0] for entry in entries])
    names = rater_names(rater for each in opinions.values() for rater in each.votes)

    def row(item: int, group: str, key: str | None = None) -> Row:
        votes = opinions[item].votes.items()
        labels = [(names[pk], _on_criterion(wording.scale, vote, key) if key else vote.value) for pk, vote in votes]
        return Row(None, labels, NO_ANSWER, group=group)

    rows = [row(item, group) for item, _, group in entries]
    slices: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
    for (_, stored, _), each in zip(entries, rows, strict=True):
        for name_and_value in orjson.loads(stored or "{}").items():
            slices[name_and_value].append(each)
    largest = sorted(slices, key=lambda each: -len(slices[each]))[:MOST_SLICES]
    criteria = [
        _agreement(_MET_OR_NOT, [row(item, group, each.key) for item, _, group in entries], each.question)
        for each in (() if wording.scale.kind == Kind.PAIRWISE else wording.wording.criteria)
    ]
    by_slice = [
        _agreement(wording.scale, slices[name, value], f"{name}: {value}") | {"slice": f"{name}={value}"}
        for name, value in sorted(largest)
    ]
    whole = _agreement(wording.scale, rows, "All rows")
    return whole | {
        "left_out": shared.count() - len(rows),
        "fix_rubric": whole["differing"] > max(HANDFUL, HANDFUL_SHARE * whole["rows"]),
        "criteria": _worst_first(criteria),
        "slices": _worst_first(by_slice),
    }


def _worst_first(parts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted((part for part in parts if part["rows"]), key=lambda part: -part["differing"] / part["rows"])


def _on_criterion(scale: Scale, vote: Vote, key: str) -> str:
    """A label that ticks no criterion says that all are met only where it is a pass."""
    if vote.failed_json:
        return FAIL if key in orjson.loads(vote.failed_json) else PASS
    return PASS if vote.value in (scale.passing or scale.labels) else UNCLEAR


def _agreement(scale: Scale, rows: list[Row], name: str) -> dict[str, Any]:
    votes = [[label for _, label in row.labels if label != UNCLEAR] for row in rows]
    overlapping = sum(len(each) > 1 for each in votes)
    figures: Figures = {}
    pairs = []
    if overlapping:
        ratings = line_up(scale, rows)
        resampler = Resampler(ratings.groups.codes, seed=0)
        found = raters.figures(ratings, resampler)
        figures = {figure: found[figure] for figure in ("human_agreement", "human_alpha")}
        pairs = raters.against_each_other(ratings, resampler)
    differing = sum(len(set(each)) > 1 for each in votes)
    return {"name": name, "rows": overlapping, "differing": differing, "figures": figures, "pairs": pairs}
