"""Whether the order of two answers sways the judge. These need no labels, so they use every row."""

import numpy as np

from calibration.stats.arrays import NONE
from calibration.stats.estimates import Figures, undefined
from calibration.stats.intervals import Resampler
from calibration.stats.ratings import Ratings
from registry.rubrics.scales import FIRST, SECOND, Kind

_ONE_ORDER = "no pair was judged in both orders"


def figures(ratings: Ratings, resampler: Resampler) -> Figures:
    """Over the pairs judged in both orders (Zheng et al., arXiv 2306.05685).

    `swap_consistency` is the share with the same call both times. `first_position_rate` is the share of non-tie
    calls won by the answer shown first, which is one half for a judge that the order doesn't sway.
    """
    if ratings.scale.kind != Kind.PAIRWISE:
        return {}
    if ratings.orders is None:
        return {"swap_consistency": undefined(_ONE_ORDER), "first_position_rate": undefined(_ONE_ORDER)}
    original, swapped = ratings.orders
    both = (original != NONE) & (swapped != NONE)
    first, second = ratings.scale.labels.index(FIRST), ratings.scale.labels.index(SECOND)
    shown_first = both * np.add(original == first, swapped == second, dtype=np.intp)
    shown_second = both * np.add(original == second, swapped == first, dtype=np.intp)
    no_winner = "every call was a tie" if both.any() else _ONE_ORDER
    return {
        "swap_consistency": resampler.rate(both & (original == swapped), both, _ONE_ORDER),
        "first_position_rate": resampler.rate(shown_first, shown_first + shown_second, no_winner),
    }
