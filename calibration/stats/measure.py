"""All figures of one set of ratings, for the whole and for each slice. docs/figures.md describes the result."""

from collections.abc import Collection

import numpy as np

from calibration.stats import agreement, alt_test, categories, confidence, counts, pairwise, pass_fail, ranking, raters
from calibration.stats.arrays import NONE, Mask
from calibration.stats.estimates import Figures, Result
from calibration.stats.intervals import Resampler
from calibration.stats.ratings import Ratings

FEWEST_IN_SLICE = 10
MOST_VALUES = 50
"""A slice field is measured for this many of its values, those with the most compared rows."""

_FAMILIES = (counts, agreement, pass_fail, pairwise, raters, alt_test, confidence, ranking)


def measure(ratings: Ratings, seed: int = 0, needed_slices: Collection[tuple[str, str]] = ()) -> Result:
    """`needed_slices` are (field, value) pairs to measure however many values their field has, as a bar's are."""
    resampler = Resampler(ratings.groups.codes, seed)
    figures = figures_of(ratings, seed)
    slices, left_out = _slices(ratings, seed, needed_slices, figures)
    where_they_apply = {
        "slices_left_out": left_out,
        "raters": raters.against_judge(ratings, resampler),
        "rater_pairs": raters.against_each_other(ratings, resampler),
        "unjudged": counts.unjudged(ratings),
        "constant": agreement.constant(ratings),
        "categories": categories.errors(ratings, resampler),
        "confidence": confidence.reliability(ratings, resampler),
        "ranking": ranking.details(ratings, resampler),
    }
    return {
        "figures": figures,
        "confusion": {"labels": list(ratings.scale.labels), "counts": agreement.confusion(ratings).tolist()},
        "slices": slices,
        **{name: part for name, part in where_they_apply.items() if part},
    }


def figures_of(ratings: Ratings, seed: int) -> Figures:
    resampler = Resampler(ratings.groups.codes, seed)
    return {name: found for family in _FAMILIES for name, found in family.figures(ratings, resampler).items()}


def _slices(
    ratings: Ratings, seed: int, needed: Collection[tuple[str, str]], whole: Figures
) -> tuple[Result, dict[str, int]]:
    slices, left_out = {}, {}
    for field, (values, codes) in ratings.slices.items():
        sizes = np.bincount(codes[ratings.compared & (codes != NONE)], minlength=len(values))
        largest = set(np.argsort(-sizes, kind="stable")[:MOST_VALUES].tolist())
        measured = {
            value: _slice(ratings, codes == code, seed, whole)
            for code, value in enumerate(values)
            if code in largest or (field, value) in needed
        }
        if measured:
            slices[field] = measured
        if len(measured) < len(values):
            left_out[field] = len(values) - len(measured)
    return slices, left_out


def _slice(ratings: Ratings, chosen: Mask, seed: int, whole: Figures) -> Result:
    too_few = {"too_few": True} if ratings.compared[chosen].sum() < FEWEST_IN_SLICE else {}
    return {"figures": whole if chosen.all() else figures_of(ratings.take(chosen), seed), **too_few}
