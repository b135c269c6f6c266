"""Whether production differs from what it was. Each of the two tests errs in at most 1% of checks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.stats import fisher_exact, mannwhitneyu
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression

ALPHA = 0.01
LEAST_SHIFT, LEAST_AUC = 0.02, 0.6
"""On enough rows any difference is significant, so it must also be large enough to matter."""
_BUCKETS = 2**15
_EACH_END = 1000

Words = list[int]


class Shift(NamedTuple):
    label: str
    before: float
    after: float
    p: float
    found: bool


class Separation(NamedTuple):
    auc: float
    """How often the classifier tells a recent text from an earlier one, on texts that it never saw. Chance is 0.5."""
    p: float
    found: bool
    least_familiar: list[int]
    """Places in the recent texts, the strangest first."""


def share_shift(before: Mapping[str, int], after: Mapping[str, int], labels: Sequence[str]) -> Shift:
    """The clearest shift among the labels' shares: Fisher's exact test, with Bonferroni's correction."""
    shifts, totals = [], (sum(before.values()), sum(after.values()))
    for label in labels:
        counts = (before.get(label, 0), after.get(label, 0))
        table = [[count, total - count] for count, total in zip(counts, totals, strict=True)]
        p, old, new = min(1.0, float(fisher_exact(table).pvalue) * len(labels)), *(a / (a + b) for a, b in table)
        shifts.append(Shift(label, old, new, p, p < ALPHA and abs(new - old) >= LEAST_SHIFT))
    return min(shifts, key=lambda shift: (not shift.found, shift.p))


def hashed_words(texts: Sequence[str], key: int = 0) -> list[Words]:
    """Words without digits, so that dates and rising order numbers are no drift.

    The key shuffles the hashes, so that only its holder can look a word up.
    """
    hasher = HashingVectorizer(n_features=_BUCKETS, token_pattern=r"(?u)\b[^\W\d_]+\b", alternate_sign=False)
    ends = (text if len(text) <= 2 * _EACH_END else f"{text[:_EACH_END]} {text[-_EACH_END:]}" for text in texts)
    shuffled = np.random.default_rng(key).permutation(_BUCKETS)
    return [sorted(shuffled[row].tolist()) for row in _rows(hasher.transform(ends))]


def _rows(matrix: csr_matrix) -> list[np.ndarray]:
    return np.split(matrix.indices, matrix.indptr[1:-1])


def text_shift(before: Sequence[Words], after: Sequence[Words], seed: int = 0) -> Separation:
    """A classifier learns on half of each side, and a rank test on the other half says whether it beats chance."""
    texts, random = [*before, *after], np.random.default_rng(seed)
    columns, starts = [word for text in texts for word in text], np.cumsum([0, *map(len, texts)])
    used, columns_used = np.unique(np.array([*columns, 0]), return_inverse=True)
    present = csr_matrix((np.ones(len(columns)), columns_used[:-1], starts), (len(texts), len(used)))
    weights = TfidfTransformer().fit_transform(present)
    recent = np.arange(len(texts)) >= len(before)
    learns = np.concatenate([random.permutation(len(side)) % 2 == 0 for side in (before, after)])
    model = LogisticRegression(class_weight="balanced")
    scores = model.fit(weights[learns], recent[learns]).decision_function(weights)
    new, old = scores[~learns & recent], scores[~learns & ~recent]
    test = mannwhitneyu(new, old, alternative="greater")
    auc, p = float(test.statistic) / (len(new) * len(old)), float(np.nan_to_num(test.pvalue, nan=1.0))
    return Separation(auc, p, p < ALPHA and auc >= LEAST_AUC, np.argsort(-scores[recent], kind="stable").tolist())
