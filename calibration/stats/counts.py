"""How much of the set could be compared, and what became of the rest."""

import numpy as np

from calibration.stats.binomial import TAIL
from calibration.stats.estimates import Estimate, Figures, counted, undefined
from calibration.stats.intervals import Resampler
from calibration.stats.ratings import OUTCOMES, Ratings
from registry.judges.outcomes import Outcome

_NO_REFERENCE = "no row has a reference label"


def figures(ratings: Ratings, resampler: Resampler) -> Figures:
    """Coverage and abstention are shares of the rows with a reference; unresolved rows, of all labelled rows."""
    unresolved = ratings.labelled & ~ratings.referenced
    abstained = ratings.referenced & (ratings.outcome == OUTCOMES.index(Outcome.ABSTAINED))
    return {
        "labelled": counted(ratings.labelled.sum()),
        "unlabelled": counted((~ratings.labelled).sum()),
        "compared": counted(ratings.compared.sum()),
        "unresolved": counted(unresolved.sum()),
        "coverage": resampler.rate(ratings.compared, ratings.referenced, _NO_REFERENCE),
        "lowest_coverage": _lowest_coverage(ratings, resampler),
        "unresolved_rate": resampler.rate(unresolved, ratings.labelled, "no row is labelled"),
        "abstention_rate": resampler.rate(abstained, ratings.referenced, _NO_REFERENCE),
    }


def _lowest_coverage(ratings: Ratings, resampler: Resampler) -> Estimate:
    """Any label may be the lowest in truth, so each bound is the least over all labels.

    The least of several upper bounds errs low, so they share one tail between them (Bonferroni).
    """
    places = np.flatnonzero(np.bincount(ratings.reference[ratings.referenced]))
    if not len(places):
        return undefined(_NO_REFERENCE)
    rates = []
    for place in places:
        rows = ratings.reference == place
        rate = resampler.rate(rows & ratings.judged, rows, _NO_REFERENCE, TAIL / len(places))
        rates.append(rate | {"label": ratings.scale.labels[place]})
    lowest = min(rates, key=lambda rate: (rate["value"], rate["n"]))
    return lowest | {end: min(rate[end] for rate in rates) for end in ("low", "floor", "ceiling", "high")}


def unjudged(ratings: Ratings) -> dict[str, dict[str, int]]:
    """The rows with a reference and no verdict, by outcome and reference label."""
    rows, labels = ratings.referenced & ~ratings.judged, ratings.scale.labels
    cells, counts = np.unique(ratings.outcome[rows] * len(labels) + ratings.reference[rows], return_counts=True)
    found: dict[str, dict[str, int]] = {}
    for cell, count in zip(cells.tolist(), counts.tolist(), strict=True):
        outcome, place = divmod(cell, len(labels))
        found.setdefault(OUTCOMES[outcome].value, {})[labels[place]] = count
    return found
