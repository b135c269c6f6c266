"""Texts that are nearly the same: the cosine of their TF-IDF vectors, over runs of characters. No Django here."""

from collections.abc import Iterator, Sequence

lazy import numpy as np
lazy from sklearn.feature_extraction.text import TfidfVectorizer

ALIKE = 0.9
MOST_ROWS = 5_000
LONGEST_TEXT = 2_000
_BLOCK = 500


def near_duplicates(texts: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    """For each text that is much like an earlier one: the earlier one's place, its own, and how alike they are."""
    # Both ends, since rows often share a long context and differ in the answer.
    half = LONGEST_TEXT // 2
    ends = [" ".join((text if len(text) <= LONGEST_TEXT else text[:half] + text[-half:]).split()) for text in texts]
    if sum(len(text) >= 4 for text in ends) < 2:
        return
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(4, 4), dtype=np.float32).fit_transform(ends)
    for start in range(0, len(texts), _BLOCK):
        alike = np.tril((vectors[start : start + _BLOCK] @ vectors[: start + _BLOCK].T).toarray(), start - 1)
        for row in np.flatnonzero(alike.max(axis=1) >= ALIKE):
            yield int(alike[row].argmax()), start + int(row), round(min(float(alike[row].max()), 1), 3)
