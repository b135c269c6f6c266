"""Whether the judge's confidence in a verdict tells how likely the verdict is to be right."""

from typing import Any

import numpy as np
from scipy.special import bdtr, ndtr

from calibration.stats.arrays import Floats, Ints, Mask
from calibration.stats.binomial import TAIL, rows_to_tell
from calibration.stats.estimates import Bounds, Estimate, Figures, estimate, plain, undefined
from calibration.stats.intervals import Resampler, Tally
from calibration.stats.ratings import Ratings
from registry.judges.outcomes import CONFIDENCE_BANDS

BANDS = 10
TOLERATED_RATES = (0.05, 0.1, 0.2)
_NONE_GIVEN = "no compared row has a confidence"


def figures(ratings: Ratings, resampler: Resampler) -> Figures:
    """`brier` is the mean squared gap between confidence and being right (Brier, 1950). From 0, the best, to 1."""
    if ratings.confidence is None or ratings.banded:
        return {}
    given = ratings.compared & (ratings.confidence >= 0)
    gap = ratings.confidence - ratings.agreed
    return {
        "brier": resampler.mean(gap**2, given, 0, 1, _NONE_GIVEN),
        "calibration_error": _calibration_error(_band(ratings.confidence), gap, given, resampler),
    }


def _band(confidence: Floats) -> Ints:
    return np.minimum(np.floor(confidence * BANDS), BANDS - 1).astype(np.intp)


def _calibration_error(band: Ints, gap: Floats, given: Mask, resampler: Resampler) -> Estimate:
    """The gap between confidence and agreement in ten equal bands, weighted by their rows. From 0 to 1.

    Noise only ever adds to it, so the lower bound takes off all the noise of a draw, whatever its sign.
    """
    rows = np.flatnonzero(given)
    if not len(rows):
        return undefined(_NONE_GIVEN)
    # The cells are each band's summed gap, and last the number of rows.
    sure_and_wrong = np.array([[0.0] * (BANDS - 1) + [1.0, 1.0]])
    cells = np.concatenate([band[rows], np.full(len(rows), BANDS)])
    amounts = np.concatenate([gap[rows], np.ones(len(rows))])
    tally = Tally(np.tile(rows, 2), cells, amounts, given, sure_and_wrong, sure_and_wrong)
    observed = tally.table[:BANDS] / len(rows)
    value = float(abs(observed).sum())

    def distance(tables: Floats, origin: Floats | float = 0.0) -> Floats:
        return abs(tables[:, :BANDS] / tables[:, BANDS:] - origin).sum(axis=1)

    drawn, noise = resampler.bounds(tally, [distance, lambda tables: distance(tables, observed)])
    bounds = Bounds(max(value - noise.high, 0), max(value - noise.ceiling, 0), drawn.ceiling, drawn.high)
    return estimate(value, bounds, len(rows))


def reliability(ratings: Ratings, resampler: Resampler) -> dict[str, Any] | None:
    if ratings.confidence is None:
        return None
    given = ratings.compared & (ratings.confidence >= 0)
    if not given.any():
        return None
    band = ratings.confidence.astype(np.intp) if ratings.banded else _band(ratings.confidence)
    bands = []
    for index in np.unique(band[given]).tolist():
        rows = given & (band == index)
        bands.append(
            {
                "name": CONFIDENCE_BANDS[index] if ratings.banded else f"{index / BANDS:.1f}–{(index + 1) / BANDS:.1f}",
                "confidence": None if ratings.banded else plain(ratings.confidence[rows].mean()),
                "agreement": resampler.rate(rows & ratings.agreed, rows, _NONE_GIVEN),
            }
        )
    levels, level = np.unique(ratings.confidence[given], return_inverse=True)
    wrong = ~ratings.agreed[given]
    certified = []
    for tolerated in TOLERATED_RATES:
        lowest = _certified_level(level, wrong, tolerated)
        threshold = np.inf if lowest is None else float(levels[lowest])
        automated = given & (ratings.confidence >= threshold)
        named = CONFIDENCE_BANDS[int(threshold)] if ratings.banded and lowest is not None else threshold
        certified.append(
            {
                "tolerated": tolerated,
                "threshold": None if lowest is None else named,
                "automated": resampler.rate(automated, ratings.referenced, _NONE_GIVEN),
            }
        )
    return {"bands": bands, "certified": certified, "informative": _informative(level, wrong)}


def _certified_level(level: Ints, wrong: Mask, tolerated: float) -> int | None:
    """The lowest level down to which disagreement is shown to be tolerable (Jung et al., arXiv 2407.18370).

    Levels are tested from high to low, up to the first that fails, which keeps the risk of the whole walk at 5%.
    """
    rows, errors = np.cumsum(np.bincount(level)[::-1]), np.cumsum(np.bincount(level, wrong)[::-1])
    start = int(np.searchsorted(rows, rows_to_tell(0, tolerated) or np.inf))
    shown = bdtr(errors[start:], rows[start:], tolerated) <= TAIL
    passed = len(shown) if shown.all() else int(shown.argmin())
    return len(rows) - start - passed if passed else None


def _informative(level: Ints, wrong: Mask) -> bool | None:
    """Whether right verdicts come with higher confidence than wrong ones (Mann-Whitney, one-sided at 5%)."""
    if wrong.all() or not wrong.any():
        return None
    if not level.any():
        return False
    counts = np.bincount(level)
    midranks = (np.cumsum(counts) - counts / 2)[level]
    return bool(ndtr(np.corrcoef(midranks, wrong)[0, 1] * np.sqrt(len(level) - 1)) < TAIL)
