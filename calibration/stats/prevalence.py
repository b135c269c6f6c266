"""The share of production that people would pass, from a judge's verdicts and a few labels."""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

_DRAWS = 10_000
_TAIL = 0.025


class Rate(NamedTuple):
    value: float
    low: float
    high: float


class Stratum(NamedTuple):
    """The production rows with one verdict, and how people labelled those of them that were drawn."""

    rows: int
    passes: int
    fails: int
    unknown: int = 0
    """Drawn, but with no blind reference label. They count as fails for the lower bound, and passes for the upper."""


@lru_cache(256)
def from_random_sample(passed: Stratum, failed: Stratum, seed: int = 0) -> Rate | None:
    """PPI++ (arXiv 2311.01453), with an interval from Beta draws: its normal one is far too narrow on few labels."""
    labelled = passed.passes + passed.fails + failed.passes + failed.fails
    if not labelled:
        return None
    value, random = _ppi(passed, failed, labelled), np.random.default_rng(seed)
    share = random.beta(passed.rows + 0.5, failed.rows + 0.5, _DRAWS)

    def beta(passes: float, fails: float) -> np.ndarray:
        return random.beta(passes, fails, _DRAWS) if passes and fails else np.full(_DRAWS, float(passes > 0))

    def bound(tail: float, rates: list[np.ndarray]) -> float:
        return float(np.quantile(share * rates[0] + (1 - share) * rates[1], tail))

    low = bound(_TAIL, [beta(each.passes, each.fails + each.unknown + 0.5) for each in (passed, failed)])
    high = bound(1 - _TAIL, [beta(each.passes + each.unknown + 0.5, each.fails) for each in (passed, failed)])
    return Rate(value, min(low, value), max(high, value))


def _ppi(passed: Stratum, failed: Stratum, labelled: int) -> float:
    people, judge = (passed.passes + failed.passes) / labelled, (passed.passes + passed.fails) / labelled
    others = passed.rows + failed.rows - labelled
    if others <= 0:
        return people
    overall = passed.rows / (passed.rows + failed.rows)
    covariance, variance = passed.passes / labelled - people * judge, overall * (1 - overall)
    weight = _clipped(covariance / ((1 + labelled / others) * variance)) if variance else 0.0
    return _clipped(people + weight * ((passed.rows - passed.passes - passed.fails) / others - judge))


def from_error_rates(
    passes: int, rows: int, true_passes: int, human_passes: int, true_fails: int, human_fails: int
) -> Rate | None:
    """Rogan-Gladen, with the adjusted interval of Lee et al. (arXiv 2511.21140). None unless the judge beats chance."""
    if not (rows and human_passes and human_fails):
        return None
    tpr, tnr = true_passes / human_passes, true_fails / human_fails
    if true_passes * human_fails + true_fails * human_passes <= human_passes * human_fails:
        return None
    value, z = _clipped((passes / rows + tnr - 1) / (tpr + tnr - 1)), float(ndtri(1 - _TAIL))
    share = (passes + z**2 / 2) / (rows + z**2)
    tpr, tnr = (true_passes + 1) / (human_passes + 2), (true_fails + 1) / (human_fails + 2)
    if tpr + tnr <= 1:
        return Rate(value, 0.0, 1.0)
    of_tpr, of_tnr = tpr * (1 - tpr) / (human_passes + 2), tnr * (1 - tnr) / (human_fails + 2)
    theta = (share + tnr - 1) / (tpr + tnr - 1)
    centre = theta + 2 * z**2 * (theta * of_tpr - (1 - theta) * of_tnr)
    variance = share * (1 - share) / (rows + z**2) + (1 - theta) ** 2 * of_tnr + theta**2 * of_tpr
    margin = z * sqrt(variance) / (tpr + tnr - 1)
    return Rate(value, min(value, _clipped(centre - margin)), max(value, _clipped(centre + margin)))


def _clipped(share: float) -> float:
    return min(1.0, max(0.0, share))
