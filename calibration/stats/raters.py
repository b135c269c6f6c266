"""People against each other and the judge against each of them, on the labels as given, before adjudication."""

from itertools import combinations
from typing import Any

import numpy as np

from calibration.stats.agreement import between
from calibration.stats.arrays import NONE, Ints, renumber
from calibration.stats.estimates import ONE_LABEL, Estimate, Figures, undefined
from calibration.stats.intervals import Resampler
from calibration.stats.ratings import Ratings
from calibration.stats.tables import PairTable
from registry.rubrics.scales import Kind

MOST_PAIRED = 12
"""Pairs grow with the square of the raters, so only the busiest are paired."""
_NO_OVERLAP = "no row has labels from two people"


def figures(ratings: Ratings, resampler: Resampler) -> Figures:
    """`human_agreement` is the share of pairs of labels on one row that match.

    `rater_gap` takes each judged row with two labels or more: the share of its labels that the judge matches, minus
    the share of its pairs of labels that match. Its mean runs from -1 to 1, and is 0 for a judge as good as a rater.
    """
    if len(ratings.votes.rater.names) < 2:
        return {}
    counts, votes = ratings.votes_per_place, ratings.votes_per_row
    pairs = votes * (votes - 1) // 2
    matching = (np.einsum("ij,ij->j", counts, counts) - votes) // 2
    judge_matches = counts[ratings.verdict, np.arange(len(ratings))]
    gap = judge_matches / np.maximum(votes, 1) - matching / np.maximum(pairs, 1)
    return {
        "human_agreement": resampler.rate(matching, pairs, _NO_OVERLAP),
        "human_alpha": _alpha(ratings, resampler),
        "rater_gap": resampler.mean(gap, ratings.judged & (pairs > 0), -1, 1, "no judged row has two people's labels"),
    }


def _alpha(ratings: Ratings, resampler: Resampler) -> Estimate:
    """Krippendorff's alpha from the coincidences: each ordered pair among a row's m labels counts 1 / (m - 1)."""
    weight = np.where(ratings.votes_per_row > 1, ratings.votes_per_row, 0)
    if not weight.any():
        return undefined(_NO_OVERLAP)
    counts, places = ratings.votes_per_place, len(ratings.scale.labels)
    rows, pairs, amounts = [], [], []
    for place in range(places):
        having = np.flatnonzero((counts[place] > 0) & (weight > 0))
        partners = counts[place:].take(having, axis=1)
        partners[0] -= 1
        partners[1:] *= 2
        filled = np.flatnonzero(partners > 0)
        step, entry = np.divmod(filled, max(len(having), 1))
        row = having[entry]
        rows.append(row)
        pairs.append(place * places + place + step)
        amounts.append(counts[place][row] * partners.ravel()[filled] / (weight[row] - 1))
    table = PairTable(
        places,
        np.concatenate(rows),
        np.concatenate(pairs),
        np.concatenate(amounts),
        weight,
        _kinds(counts),
        float(weight.sum()),
    )
    if not table.varied:
        return undefined(ONE_LABEL)
    alpha = table.ordinal_alpha if ratings.scale.kind == Kind.GRADED else table.nominal_alpha
    return resampler.estimates(table.tally, {"alpha": alpha}, int(np.count_nonzero(weight)))["alpha"]


def _kinds(counts: Ints) -> Ints:
    """One number for each distinct mix of labels on a row."""
    kind, base = np.zeros(counts.shape[1], np.intp), counts.max() + 1
    for count in counts:
        kind = kind * base + count
        if kind.max() > 2**40:
            kind = renumber(kind)[1]
    return kind


def against_judge(ratings: Ratings, resampler: Resampler) -> dict[str, dict[str, Figures]]:
    votes, places, found = ratings.votes, len(ratings.scale.labels), {}
    for code, name in enumerate(votes.rater.names):
        own = np.flatnonzero(votes.rater.codes == code)
        rows, if_none = votes.row[own], "the judge gave no verdict on this rater's rows"
        found[name] = {
            "figures": between(votes.place[own], ratings.verdict[rows], places, resampler.take(rows), if_none)
        }
    return found


def against_each_other(ratings: Ratings, resampler: Resampler) -> list[dict[str, Any]]:
    votes, places = ratings.votes, len(ratings.scale.labels)
    columns = {}
    for code in sorted(np.argsort(-np.bincount(votes.rater.codes), kind="stable")[:MOST_PAIRED]):
        own = np.flatnonzero(votes.rater.codes == code)
        columns[votes.rater.names[code]] = column = np.full(len(ratings), NONE)
        column[votes.row[own]] = votes.place[own]
    pairs = [
        (names, between(columns[names[0]], columns[names[1]], places, resampler, _NO_OVERLAP))
        for names in combinations(columns, 2)
    ]
    return [{"raters": list(names), "figures": found} for names, found in pairs if found["agreement"].get("n")]
