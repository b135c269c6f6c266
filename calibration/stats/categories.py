"""Where a judge that names categories goes wrong."""

from typing import Any

from calibration.stats.agreement import confusion
from calibration.stats.intervals import Resampler
from calibration.stats.ratings import Ratings
from registry.rubrics.scales import Kind


def errors(ratings: Ratings, resampler: Resampler) -> dict[str, dict[str, Any]]:
    """Per category: the share of its rows that the judge `missed`, and of the judge's uses that were `wrong`."""
    if ratings.scale.kind != Kind.CATEGORIES:
        return {}
    labels, found = ratings.scale.labels, {}
    for place, mistakes in enumerate(confusion(ratings)):
        mistakes[place] = 0
        meant = ratings.compared & (ratings.reference == place)
        given = ratings.compared & (ratings.verdict == place)
        found[labels[place]] = {
            "missed": resampler.rate(meant & ~given, meant, "people never chose this category"),
            "wrong": resampler.rate(given & ~meant, given, "the judge never chose this category"),
            "mistaken_for": labels[mistakes.argmax()] if mistakes.any() else None,
        }
    return found
