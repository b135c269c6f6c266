"""Search relevance: would a search be scored the same under the judge's grades as under people's?"""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from calibration.stats.arrays import NONE, Floats, Ints, renumber
from calibration.stats.catalogue import rankable
from calibration.stats.estimates import Estimate, Figures, counted, plain, undefined
from calibration.stats.intervals import Resampler, Tally
from calibration.stats.ratings import Ratings
from registry.rubrics.scales import Kind, Scale

DEPTH = 10
MOVED = 0.1
_NAMES = ("rank_tau", "ndcg_shift", "queries_moved")
_NO_QUERY = "no compared row has both a query and a rank"


class _Scores(NamedTuple):
    """nDCG@10, as rankers by queries."""

    queries: Ints
    reference: Floats
    judge: Floats


def figures(ratings: Ratings, resampler: Resampler) -> Figures:
    """With several rankers, a query's score is its mean over them."""
    if not _applies(ratings):
        return {}
    scores = _scores(ratings)
    if scores is None:
        return {name: undefined(_NO_QUERY) for name in _NAMES}
    return _across_queries(scores.reference.mean(axis=0), scores.judge.mean(axis=0), resampler.seed)


def details(ratings: Ratings, resampler: Resampler) -> dict[str, Any] | None:
    scores = _scores(ratings) if _applies(ratings) else None
    if scores is None:
        return None
    rankers: dict[str, dict[str, Any]] = {
        name: _sides(reference.mean(), judge.mean()) | {"figures": _across_queries(reference, judge, resampler.seed)}
        for name, reference, judge in zip(ratings.ranks, scores.reference, scores.judge, strict=True)
    }
    per_query = zip(scores.queries, scores.reference.mean(axis=0), scores.judge.mean(axis=0), strict=True)
    same_order = all(
        np.sign(one["reference"] - other["reference"]) == np.sign(one["judge"] - other["judge"])
        for one, other in combinations(rankers.values(), 2)
    )
    return {
        "queries": [{"query": ratings.groups.names[query], **_sides(*sides)} for query, *sides in per_query],
        "rankers": rankers,
        "same_order": same_order if len(rankers) > 1 else None,
    }


def _applies(ratings: Ratings) -> bool:
    return bool(ratings.ranks) and rankable(ratings.scale)


def _sides(reference: float, judge: float) -> dict[str, Any]:
    return {"reference": plain(reference), "judge": plain(judge)}


def _scores(ratings: Ratings) -> _Scores | None:
    """nDCG@10 with linear gain (Järvelin and Kekäläinen, 2002), on the compared rows. From 0 to 1.

    Each side's ideal ranking comes from all its grades for the query. A query with nothing relevant scores 0.
    """
    usable = ratings.compared & (ratings.groups.codes != NONE)
    retrieved = np.isfinite(np.array([*ratings.ranks.values()])).any(axis=0)
    rows = np.flatnonzero(usable & np.isin(ratings.groups.codes, ratings.groups.codes[usable & retrieved]))
    if not len(rows):
        return None
    queries, query = renumber(ratings.groups.codes[rows])
    discounts = [_discounts(query, ranks[rows]) for ranks in ratings.ranks.values()]

    def ndcg(places: Ints) -> Floats:
        gain = _gains(ratings.scale)[places[rows]]
        # Ranks under 1 only put the rows in order, and leave no gaps.
        ideal = np.bincount(query, gain * _discounts(query, -gain))
        return np.array([np.bincount(query, gain * each) for each in discounts]) / np.where(ideal > 0, ideal, 1)

    return _Scores(queries, ndcg(ratings.reference), ndcg(ratings.verdict))


def _gains(scale: Scale) -> Floats:
    if scale.kind == Kind.PASS_FAIL:
        return np.array([label in scale.passing for label in scale.labels], float)
    return np.array([max(int(label), 0) for label in scale.labels], float)


def _discounts(query: Ints, rank: Floats) -> Floats:
    """Each row's weight. A rank with no row stays empty, and rows of equal rank share the positions that they fill."""
    order = np.lexsort((rank, query))
    query, rank = query[order], rank[order]
    rows_before = np.arange(len(order)) - np.searchsorted(query, query)
    # The offset starts the running maximum afresh in each query.
    offset = query * (DEPTH + 1)
    gaps = np.maximum.accumulate(np.clip(rank - 1 - rows_before, 0, DEPTH) + offset) - offset
    position = 1 + rows_before + gaps
    weight = np.where(position <= DEPTH, 1 / np.log2(position + 1), 0)
    tie = np.cumsum(np.append(False, (query[1:] != query[:-1]) | (rank[1:] != rank[:-1])))
    discounts = np.empty(len(order))
    discounts[order] = (np.bincount(tie, weight) / np.bincount(tie))[tie]
    return discounts


def _across_queries(reference: Floats, judge: Floats, seed: int) -> Figures:
    queries = Resampler(np.full(len(reference), NONE), seed)
    shift = judge - reference
    # Rounded, so that equal scores reached by different sums count as ties.
    return {
        "rank_tau": _tau(reference.round(12), judge.round(12), queries),
        "ndcg_shift": queries.mean(shift, np.ones(len(shift), bool), -1, 1, _NO_QUERY),
        "queries_moved": counted((abs(shift).round(12) >= MOVED).sum()),
    }


def _tau(one: Floats, other: Floats, resampler: Resampler) -> Estimate:
    """Kendall's tau-b (1945): pairs in the same order minus those reversed, over the untied. From -1 to 1."""
    n = len(one)
    if np.ptp(one) == 0 or np.ptp(other) == 0:
        return undefined("there is only one query" if n == 1 else "one side scores every query the same")
    # Per query, over all the others: net agreement on their order, and how many are untied on each side.
    levels = [np.unique(side, return_inverse=True)[1] for side in (one, other)]
    sums = np.column_stack([_concordance(*levels), *(n - np.bincount(level)[level] for level in levels)])
    row, cell = np.divmod(np.arange(3 * n), 3)
    tally = Tally(row, cell, sums.ravel() / (n - 1), np.ones(n), np.array([[-1.0, 1, 1]]), np.array([[1.0, 1, 1]]))

    def ratio(tables: Floats) -> Floats:
        return tables[:, 0] / np.sqrt(tables[:, 1] * tables[:, 2])

    def tau(tables: Floats) -> Floats:
        # A draw reweights one query of each pair. Reweighting both would move tau twice as far.
        return np.clip(2 * ratio(tables) - ratio(tally.table[None]), -1, 1)

    return resampler.estimates(tally, {"tau": tau}, n)["tau"]


def _concordance(one: Ints, other: Ints) -> Ints:
    """For each entry, the pairs that it is in which both sides order alike, less those that they reverse.

    Two levels of `one` are compared at the highest bit in which they differ, so that no pair need be visited.
    """
    net, span = np.zeros(len(one), np.intp), other.max() + 1
    for bit in range(int(one.max()).bit_length()):
        block = one >> bit
        keys, start = np.sort(block * span + other), (block ^ 1) * span
        below = keys.searchsorted(start + other) - keys.searchsorted(start)
        above = keys.searchsorted(start + span) - keys.searchsorted(start + other, "right")
        net += np.where(block & 1, below - above, above - below)
    return net
