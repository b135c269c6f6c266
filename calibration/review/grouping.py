"""Disagreements that look alike, so that a shared cause shows."""

from collections import defaultdict
from typing import Any, NamedTuple

lazy from sklearn.cluster import AgglomerativeClustering
lazy from sklearn.feature_extraction.text import TfidfVectorizer
lazy from sklearn.metrics.pairwise import cosine_distances

from registry.rubrics.checks import shortened

_LONGEST_TEXT = 4000
_FARTHEST = 0.7
_SHARED_WORDS = 4


class Group(NamedTuple):
    rows: list[Any]
    words: list[str]
    """What its rows have in common. Empty for the rows that are like no other."""


def _text(row: Any) -> str:
    # What people and the judge said of a row tells more of the cause than the item's topic does.
    said = [row.verdict.reasoning if row.verdict else "", *(label.note for label in row.row.given)]
    return " ".join([*said, *said, *(shortened(value, _LONGEST_TEXT) for value in row.fields.values())])


def grouped(rows: list[Any]) -> list[Group]:
    """`rows` come from `reading.with_details`. False passes come first, and the loose rows last."""
    by_kind: defaultdict[str, list[Any]] = defaultdict(list)
    for row in rows:
        by_kind[row.kind].append(row)
    groups = [group for alike in by_kind.values() for group in _clusters(alike)]
    gathered = {row.pk for group in groups for row in group.rows}
    loose = [row for row in rows if row.pk not in gathered]
    return groups + [Group(loose, [])] * bool(loose)


def _clusters(rows: list[Any]) -> list[Group]:
    if len(rows) < 2:
        return []
    words = TfidfVectorizer(stop_words="english", token_pattern=r"(?u)\b[^\W\d_]{2,}\b", sublinear_tf=True)
    try:
        weights = words.fit_transform(map(_text, rows)).toarray()
    except ValueError:  # None of the rows has a word.
        return []
    clustering = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=_FARTHEST)
    numbers, names = clustering.fit_predict(cosine_distances(weights)), words.get_feature_names_out()
    groups = []
    for number in set(numbers):
        members = weights[numbers == number]
        shared = members.mean(axis=0) * ((members > 0).sum(axis=0) > 1)
        if common := [names[at] for at in shared.argsort()[::-1][:_SHARED_WORDS] if shared[at]]:
            groups.append(Group([row for row, own in zip(rows, numbers, strict=True) if own == number], common))
    return sorted(groups, key=lambda group: (-len(group.rows), group.rows[0].pk))
