"""Agreement beyond chance, from a table of pairs of labels. Each index is 1 at full agreement and 0 at chance."""

from functools import lru_cache

import numpy as np

from calibration.stats.arrays import NONE, Floats, Ints, renumber
from calibration.stats.intervals import Numbers, Tally

_MOST_WAYS = 110
"""A long scale has thousands of disagreeing cells. The made-up row is spread over a sample of this many."""


class PairTable:
    """Only the cells in use are kept, so that a scale of 0 to 100 costs no more than its rows."""

    def __init__(
        self, places: int, row: Ints, pair: Ints, amount: Floats, weight: Numbers, kind: Ints, values: float
    ) -> None:
        """`pair` is `first * places + second`. `values` is how many labels were paired, for alpha's correction."""
        agreeing, disagreeing = _made_up_pairs(places)
        pairs, cell = renumber(np.concatenate([agreeing, disagreeing, pair]))
        made_up = len(agreeing) + len(disagreeing)
        ways = (cell[:made_up, None] == np.arange(len(pairs))).astype(float)
        self.tally = Tally(row, cell[made_up:], amount, weight, ways[places:], ways[:places], kind)
        self._first, self._second = np.divmod(pairs, places)
        self._differs = (self._first != self._second).astype(float)
        self._to_first, self._to_second = np.eye(places)[self._first], np.eye(places)[self._second]
        self._to_either = (self._to_first + self._to_second) / 2
        self._places = np.arange(places, dtype=float)
        self._correction = 1 - 1 / values

    @classmethod
    def of(cls, first: Ints, second: Ints, places: int) -> PairTable:
        """Two sides' labels, row by row. Some row must have both."""
        both = (first != NONE) & (second != NONE)
        kind = np.where(both, first * places + second, places * places)
        rows = np.flatnonzero(both)
        return cls(places, rows, kind[rows], np.ones(len(rows)), both, kind, 2 * len(rows))

    @property
    def varied(self) -> bool:
        """Whether more than one label occurs. If not, chance explains everything and every index is undefined."""
        return bool(np.count_nonzero(self.tally.table @ self._to_either) > 1)

    def kappa(self, tables: Floats) -> Floats:
        """Cohen's kappa (1960): one minus the disagreement over that of two independent sides. From -1 to 1."""
        shares = _shares(tables)
        by_chance = 1 - _dot(shares @ self._to_first, shares @ self._to_second)
        return 1 - shares @ self._differs / by_chance

    def weighted_kappa(self, tables: Floats) -> Floats:
        """Cohen's weighted kappa (1968), a disagreement costing its squared distance on the scale. From -1 to 1."""
        shares = _shares(tables)
        cost = np.subtract.outer(self._places, self._places) ** 2
        by_chance = _dot(shares @ self._to_first @ cost, shares @ self._to_second)
        return 1 - shares @ cost[self._first, self._second] / by_chance

    def nominal_alpha(self, tables: Floats) -> Floats:
        """Krippendorff's alpha (2011): like kappa, with chance taken from all labels pooled. From -1 to 1."""
        shares = _shares(tables)
        pooled = shares @ self._to_either
        return 1 - self._correction * (shares @ self._differs) / (1 - _dot(pooled, pooled))

    def ordinal_alpha(self, tables: Floats) -> Floats:
        """Krippendorff's alpha, a disagreement costing the squared distance of the grades' midranks. From -1 to 1."""
        shares = _shares(tables)
        pooled = shares @ self._to_either
        centred_ranks = np.cumsum(pooled, axis=1) - pooled / 2 - 0.5
        distances = centred_ranks @ (self._to_first - self._to_second).T
        return 1 - self._correction * _dot(shares, distances**2) / (2 * _dot(pooled, centred_ranks**2))


def _shares(tables: Floats) -> Floats:
    return tables / np.einsum("ij->i", tables)[:, None]


def _dot(one: Floats, other: Floats) -> Floats:
    return np.einsum("ij,ij->i", one, other)


@lru_cache
def _made_up_pairs(places: int) -> tuple[Ints, Ints]:
    same = np.eye(places, dtype=bool)
    disagreeing = np.flatnonzero(~same)
    if len(disagreeing) > _MOST_WAYS:
        disagreeing = np.random.default_rng(0).choice(disagreeing, _MOST_WAYS, replace=False)
    return np.flatnonzero(same), disagreeing
