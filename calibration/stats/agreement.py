"""How often the judge gives the reference label, and on a graded scale how far off it is."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from calibration.stats.arrays import NONE, Floats, Ints
from calibration.stats.estimates import NOTHING_COMPARED, ONE_LABEL, Figures, plain, undefined
from calibration.stats.intervals import Resampler
from calibration.stats.ratings import Ratings
from calibration.stats.tables import PairTable
from registry.rubrics.scales import Kind

Indexes = Mapping[str, Callable[[PairTable, Floats], Floats]]
_KAPPA: Indexes = {"kappa": PairTable.kappa}
_GRADED: Indexes = {**_KAPPA, "weighted_kappa": PairTable.weighted_kappa, "alpha": PairTable.ordinal_alpha}


def figures(ratings: Ratings, resampler: Resampler) -> Figures:
    """`within_one` is the share at most one grade apart. `lean` is the mean of judge minus reference, in grades."""
    places = len(ratings.scale.labels)
    if ratings.scale.kind != Kind.GRADED:
        return between(ratings.reference, ratings.verdict, places, resampler, NOTHING_COMPARED)
    gap, compared = ratings.verdict - ratings.reference, ratings.compared
    return between(ratings.reference, ratings.verdict, places, resampler, NOTHING_COMPARED, _GRADED) | {
        "within_one": resampler.rate(compared & (abs(gap) <= 1), compared, NOTHING_COMPARED),
        "lean": resampler.mean(gap, compared, 1 - places, places - 1, NOTHING_COMPARED),
    }


def between(
    first: Ints, second: Ints, places: int, resampler: Resampler, if_none: str, indexes: Indexes = _KAPPA
) -> Figures:
    """Exact agreement and agreement beyond chance of any two sides, on the rows that both labelled."""
    both = (first != NONE) & (second != NONE)
    agreement = resampler.rate(both & (first == second), both, if_none)
    table = PairTable.of(first, second, places) if both.any() else None
    if table is None or not table.varied:
        return {"agreement": agreement} | {name: undefined(ONE_LABEL if table else if_none) for name in indexes}
    statistics = {name: partial(index, table) for name, index in indexes.items()}
    return {"agreement": agreement} | resampler.estimates(table.tally, statistics, agreement["n"])


def confusion(ratings: Ratings) -> Ints:
    """Rows are the reference, columns the judge."""
    places = len(ratings.scale.labels)
    cells = (ratings.reference * places + ratings.verdict)[ratings.compared]
    return np.bincount(cells, minlength=places * places).reshape(places, places)


def constant(ratings: Ratings) -> dict[str, Any] | None:
    """The best that a judge can do on the compared rows by always giving one label."""
    totals = confusion(ratings).sum(axis=1)
    if not totals.any():
        return None
    return {"label": ratings.scale.labels[totals.argmax()], "agreement": plain(totals.max() / totals.sum())}
