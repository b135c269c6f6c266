"""Intervals by Dirichlet draws over a figure's own table of counts (Rubin's Bayesian bootstrap).

One made-up row pulls the draws down for the lower bound, and another up for the upper. Without them a sample with no
disagreement would have an interval of no width. For a proportion, this is exactly the Clopper-Pearson interval.
Where rows share a group, whole groups are drawn, and the made-up row weighs as much as a group.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from calibration.stats.arrays import NONE, Floats, Ints, Mask, renumber
from calibration.stats.binomial import TAIL, exact_bounds
from calibration.stats.estimates import Bounds, Estimate, Figures, estimate, undefined

DRAWS = 2000
MOST_UNITS = 256
"""More groups or kinds of row than this are dealt at random into as many bundles, which are drawn in their place."""
_CELLS_AT_ONCE = 500_000

Statistic = Callable[[Floats], Floats]
"""From tables (draws by cells) to one value each."""
Numbers = NDArray[np.number] | Mask


@dataclass(frozen=True)
class Tally:
    """A figure's table, as entries: `row` adds `amount` to `cell`."""

    row: Ints
    cell: Ints
    amount: Floats
    weight: Numbers
    """How much each row counts for, be it in the table or not."""
    lowering: Floats
    """The made-up row of the lower bound is spread evenly over these tables (ways by cells), each of weight one."""
    raising: Floats
    kind: Ints | None = None
    """Rows of one kind add the same to the table, and are drawn together."""

    @cached_property
    def table(self) -> Floats:
        return np.bincount(self.cell, self.amount, self.lowering.shape[1]).astype(float)

    def by_unit(self, unit: Ints, units: int) -> Floats:
        cells = len(self.table)
        sums = np.bincount(unit[self.row] * cells + self.cell, self.amount, units * cells)
        return sums.astype(float, copy=False).reshape(units, cells)


class Resampler:
    """Estimates over one list of rows. Every figure draws afresh from the seed, so none depends on another."""

    def __init__(self, groups: Ints, seed: int) -> None:
        self.seed = seed
        self._groups = groups
        own_groups = groups.max(initial=0) + 1 + np.arange(len(groups))
        distinct, self._group = renumber(np.where(groups == NONE, own_groups, groups))
        self._group_count = len(distinct)
        self._grouped = self._group_count < len(groups)

    def take(self, rows: Ints) -> Resampler:
        return Resampler(self._groups[rows], self.seed)

    def rate(self, hits: Numbers, trials: Numbers, if_none: str, upper_tail: float = TAIL) -> Estimate:
        """Hits over trials, each given per row. Exact where the trials are independent, and never narrower."""
        count, n = int(hits.sum()), int(trials.sum())
        if not n:
            return undefined(if_none)
        bounds = exact_bounds(count, n, upper_tail)
        if self._grouped or trials.max() > 1:
            bounds = bounds.joined(self._ratio_bounds(hits, trials, 0, 1, upper_tail))
        return estimate(count / n, bounds, n) | {"count": count}

    def mean(self, values: Numbers, among: Mask, lowest: float, highest: float, if_none: str) -> Estimate:
        """The mean over some rows of values that lie between `lowest` and `highest`."""
        if not among.any():
            return undefined(if_none)
        bounds = self._ratio_bounds(np.where(among, values, 0), among, lowest, highest, TAIL)
        return estimate(float(values[among].mean()), bounds, among.sum())

    def estimates(self, tally: Tally, statistics: Mapping[str, Statistic], n: int) -> Figures:
        """Several statistics of one table, from the same draws."""
        bounds = self.bounds(tally, list(statistics.values()))
        return {
            name: estimate(statistic(tally.table[None])[0], each, n)
            for (name, statistic), each in zip(statistics.items(), bounds, strict=True)
        }

    def bounds(self, tally: Tally, statistics: list[Statistic]) -> list[Bounds]:
        weights, sums = self._units(tally)
        made_up = self._group_weight(tally.weight)
        lower, upper = np.empty((2, len(statistics), DRAWS))
        step = max(1, _CELLS_AT_ONCE // len(tally.table))
        for start in range(0, DRAWS, step):
            block = slice(start, start + step)
            tables = weights[block] @ sums
            for values, ways in ((lower, tally.lowering), (upper, tally.raising)):
                pulled = tables + _made_up_row(self.seed, len(ways))[block] @ (made_up * ways)
                values[:, block] = [statistic(pulled) for statistic in statistics]
        return [_quantiles(*draws, TAIL) for draws in zip(lower, upper, strict=True)]

    def _ratio_bounds(self, tops: Numbers, bottoms: Numbers, lowest: float, highest: float, tail: float) -> Bounds:
        sums = np.array([np.bincount(self._bundle, each.astype(float)) for each in (tops, bottoms)])
        top, bottom = sums @ _bundle_weights(self.seed)[: sums.shape[1]]
        made_up = self._group_weight(bottoms) * _made_up_row(self.seed, 1)[:, 0]
        lower, upper = ((top + end * made_up) / (bottom + made_up) for end in (lowest, highest))
        return _quantiles(lower, upper, tail)

    def _units(self, tally: Tally) -> tuple[Floats, Floats]:
        """The drawn weights (draws by units), and what each unit adds to the table (units by cells)."""
        if tally.kind is not None and not self._grouped:
            kinds, kind = renumber(tally.kind)
            if len(kinds) <= MOST_UNITS:
                sums = tally.by_unit(kind, len(kinds))
                used = sums.any(axis=1)
                rows = np.bincount(kind)[used]
                return np.random.default_rng(self.seed).standard_gamma(rows, (DRAWS, len(rows))) / rows, sums[used]
        bundles = min(self._group_count, MOST_UNITS)
        return _bundle_weights(self.seed)[:bundles].T, tally.by_unit(self._bundle, bundles)

    @cached_property
    def _bundle(self) -> Ints:
        return (np.random.default_rng(self.seed).permutation(self._group_count) % MOST_UNITS)[self._group]

    def _group_weight(self, weight: Numbers) -> float:
        """The weight of the group that a typical row belongs to."""
        sizes = np.bincount(self._group, weight.astype(float)) if self._grouped else weight.astype(float)
        return float((sizes * sizes).sum() / sizes.sum())


@lru_cache(maxsize=2)
def _bundle_weights(seed: int) -> Floats:
    return np.random.default_rng([seed, 1]).standard_exponential((MOST_UNITS, DRAWS))


@lru_cache(maxsize=16)
def _made_up_row(seed: int, ways: int) -> Floats:
    return np.random.default_rng([seed, 2]).standard_gamma(1 / ways, (DRAWS, ways))


def _quantiles(lower: Floats, upper: Floats, upper_tail: float) -> Bounds:
    rising, falling = np.sort(lower), np.sort(upper)[::-1]
    below, above = DRAWS * TAIL, DRAWS * upper_tail
    return Bounds(rising[int(below / 2)], rising[int(below)], falling[int(above)], falling[int(above / 2)])
