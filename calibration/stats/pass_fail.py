"""The two ways to be wrong about passing, on a pass-fail scale or a graded one with a pass mark."""

import numpy as np

from calibration.stats.agreement import between
from calibration.stats.arrays import NONE
from calibration.stats.estimates import NOTHING_COMPARED, Figures, counted
from calibration.stats.intervals import Resampler
from calibration.stats.ratings import Ratings


def figures(ratings: Ratings, resampler: Resampler) -> Figures:
    """False passes over the reference's fails and over the judge's passes; false fails over the reference's passes."""
    scale, compared = ratings.scale, ratings.compared
    if not scale.passing:
        return {}
    passing = np.array([label in scale.passing for label in scale.labels])
    good = ratings.referenced & passing[ratings.reference]
    bad = ratings.referenced & ~good
    passed = compared & passing[ratings.verdict]
    false_passes, false_fails = bad & passed, good & compared & ~passed
    found = {
        "reference_passes": counted(good.sum()),
        "reference_fails": counted(bad.sum()),
        "false_passes": counted(false_passes.sum()),
        "false_fails": counted(false_fails.sum()),
        "false_pass_rate": resampler.rate(false_passes, bad & compared, "people failed none of the compared rows"),
        "false_fail_rate": resampler.rate(false_fails, good & compared, "people passed none of the compared rows"),
        "contamination": resampler.rate(false_passes, passed, "the judge passed none of the compared rows"),
    }
    if scale.pass_mark:
        reference, verdict = np.where(compared, good, NONE), np.where(compared, passed, NONE)
        found["pass_fail_kappa"] = between(reference, verdict, 2, resampler, NOTHING_COMPARED)["kappa"]
    return found
