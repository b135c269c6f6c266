"""The Alternative Annotator Test: could the judge stand in for a rater? (Calderon et al., arXiv 2501.10970)"""

import numpy as np
from scipy.special import stdtr

from calibration.stats.arrays import Floats, Ints, renumber
from calibration.stats.estimates import Figures, plain, undefined
from calibration.stats.intervals import Resampler, Tally
from calibration.stats.ratings import Ratings
from registry.rubrics.scales import Kind

ALLOWANCE = 0.2
"""How much more often a rater may win than the judge, in return for what the judge saves."""
FEWEST_ROWS = 30
FALSE_DISCOVERY_RATE = 0.05
_TOO_FEW = f"no rater shares {FEWEST_ROWS} judged rows with another"


def figures(ratings: Ratings, resampler: Resampler) -> Figures:
    """Each rater in turn is left out, and scored beside the judge against the others. Both figures run from 0 to 1.

    The winning rate is the share of raters whose lead over the judge is shown to be under the allowance. The
    advantage is the mean over raters of the share of rows where the judge scores at least as well.
    """
    votes = ratings.votes
    if len(votes.rater.names) < 3:
        return {}
    usable = (ratings.judged & (ratings.votes_per_row > 1))[votes.row]
    enough = np.bincount(votes.rater.codes[usable], minlength=len(votes.rater.names)) >= FEWEST_ROWS
    tested = np.flatnonzero(usable & enough[votes.rater.codes])
    if not len(tested):
        return {"alt_test_winning_rate": undefined(_TOO_FEW), "alt_test_advantage": undefined(_TOO_FEW)}
    row, rater, raters = votes.row[tested], renumber(votes.rater.codes[tested])[1], int(enough.sum())
    lead = _raters_lead(ratings, row, votes.place[tested])
    wins = _rejections(_p_values(rater, lead))
    weight = np.bincount(row, minlength=len(ratings)) > 0
    # The table has two cells per rater: the rows where the judge did worse, and those where it held its own.
    worse, as_good = np.tile([[1.0, 0.0]], raters), np.tile([[0.0, 1.0]], raters)
    tally = Tally(row, 2 * rater + (lead <= 0), np.ones(len(row)), weight, worse, as_good)
    return {
        "alt_test_winning_rate": {"value": plain(wins / raters), "count": wins, "n": raters},
        **resampler.estimates(tally, {"alt_test_advantage": _advantage}, int(weight.sum())),
    }


def _raters_lead(ratings: Ratings, row: Ints, own: Ints) -> Ints:
    """1 where the rater is nearer than the judge to the row's other labels, -1 where the judge is, else 0."""
    counts, verdict = ratings.votes_per_place, ratings.verdict[row]
    if ratings.scale.kind != Kind.GRADED:
        return np.sign((counts[own, row] - 1) - (counts[verdict, row] - (verdict == own)))
    # The squared error against the others is the lesser for whoever is nearer to their mean.
    others = ratings.votes_per_row[row] - 1
    others_sum = (np.arange(len(counts)) @ counts)[row] - own
    return np.sign(abs(verdict * others - others_sum) - abs(own * others - others_sum))


def _p_values(rater: Ints, lead: Ints) -> Floats:
    """One-sided t-tests that each rater's mean lead is under the allowance."""
    n = np.bincount(rater)
    mean = np.bincount(rater, lead) / n
    variance = (np.bincount(rater, lead * lead) - n * mean**2) / (n - 1)
    with np.errstate(divide="ignore"):
        return stdtr(n - 1, (mean - ALLOWANCE) / np.sqrt(variance / n))


def _rejections(p_values: Floats) -> int:
    """How many hypotheses the Benjamini-Yekutieli procedure rejects."""
    order = np.arange(1, len(p_values) + 1)
    limits = FALSE_DISCOVERY_RATE * order / (len(order) * (1 / order).sum())
    return int(order[np.sort(p_values) <= limits].max(initial=0))


def _advantage(tables: Floats) -> Floats:
    return (tables[:, 1::2] / (tables[:, ::2] + tables[:, 1::2])).mean(axis=1)
