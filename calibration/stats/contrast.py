"""Whether a judge rates one kind of row higher than another kind that has the same reference label."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from calibration.stats.estimates import Bounds, Estimate, estimate, undefined
from calibration.stats.intervals import DRAWS

FEWEST_A_SIDE = 5
_TAILS = (0.025, 0.05)


def contrast(rows: Iterable[tuple[str, bool, float]], seed: int = 0) -> Estimate:
    """Rows are (reference label, is suspect, the judge's score from 0 to 1). From -1 to 1, and 0 for a fair judge.

    Within each label, the mean score of suspect rows minus that of the others. Labels count equally, so that many
    good answers can't hide leniency on the few bad ones. `labels` lists those that have enough rows on both sides.
    """
    cells: defaultdict[str, dict[bool, Counter[float]]] = defaultdict(lambda: {True: Counter(), False: Counter()})
    for label, suspect, score in rows:
        cells[label][suspect][score] += 1
    used = {
        label: sides
        for label, sides in sorted(cells.items())
        if min(map(Counter.total, sides.values())) >= FEWEST_A_SIDE
    }
    if not used:
        return undefined(f"no reference label has {FEWEST_A_SIDE} rows of each kind")
    random, value, (lower, upper) = np.random.default_rng(seed), 0.0, np.zeros((2, DRAWS))
    for sides in used.values():
        for suspect, tally in sides.items():
            scores, counts = np.array(sorted(tally.items())).T
            weights, share = random.standard_gamma(counts, (DRAWS, len(counts))), (1 if suspect else -1) / len(used)
            # As in `intervals`, a made-up row pulls each bound outward. The labels share one for each side.
            made_up = random.standard_gamma(1 / len(used), DRAWS)
            total, weight = weights @ scores, weights.sum(axis=1) + made_up
            value += share * np.average(scores, weights=counts)
            lower += share * (total + made_up * (not suspect)) / weight
            upper += share * (total + made_up * suspect) / weight
    bounds = Bounds(*np.quantile(lower, _TAILS), *np.quantile(upper, [1 - tail for tail in reversed(_TAILS)]))
    suspects, others = (sum(sides[side].total() for sides in used.values()) for side in (True, False))
    return estimate(value, bounds, suspects + others) | {"suspects": suspects, "others": others, "labels": list(used)}
