"""Exact bounds on a proportion (Clopper and Pearson, 1934), and how many rows it takes to reach one."""

from bisect import bisect_left

from scipy.special import betaincinv

from calibration.stats.estimates import Bounds

TAIL = 0.05
MOST_ROWS = 10_000_000


def upper_bound(count: float, n: float, tail: float = TAIL) -> float:
    return 1.0 if count >= n else float(betaincinv(count + 1, n - count, 1 - tail))


def lower_bound(count: float, n: float, tail: float = TAIL) -> float:
    return 1 - upper_bound(n - count, n, tail)


def exact_bounds(count: int, n: int, upper_tail: float = TAIL) -> Bounds:
    return Bounds(
        lower_bound(count, n, TAIL / 2),
        lower_bound(count, n),
        upper_bound(count, n, upper_tail),
        upper_bound(count, n, upper_tail / 2),
    )


def rows_to_tell(rate: float, limit: float) -> int | None:
    """The fewest rows at which an observed `rate` has its one-sided bound within `limit`. None if out of reach."""
    if limit < rate:
        rate, limit = 1 - rate, 1 - limit
    rows = bisect_left(range(MOST_ROWS), True, lo=1, key=lambda n: upper_bound(rate * n, n) <= limit + 1e-9)
    return rows if rows < MOST_ROWS else None
