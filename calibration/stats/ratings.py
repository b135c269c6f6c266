"""Labels and verdicts lined up as arrays. Records, `compare` and verification all start here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from calibration.stats.arrays import NONE, Floats, Ints, Mask
from calibration.stats.rows import Row, settle
from registry.judges.outcomes import CONFIDENCE_BANDS, Answer, Outcome
from registry.rubrics.scales import UNCLEAR, Kind, Scale

OUTCOMES = tuple(Outcome)


class Coded(NamedTuple):
    """A column of words: the distinct ones in order, and each entry's index among them, or `NONE` if empty."""

    names: tuple[str, ...]
    codes: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> "Coded":
        names = tuple(sorted(set(words) - {""}))
        return cls(names, _indexes(words, names))

    def take(self, entries: Ints) -> "Coded":
        return Coded(self.names, self.codes[entries])


class Votes(NamedTuple):
    """Every label that is a place on the scale, one entry each."""

    row: Ints
    rater: Coded
    place: Ints


@dataclass(frozen=True)
class Ratings:
    """One entry per row in every array but `votes`. A label is its place on the scale, or `NONE`."""

    scale: Scale
    labelled: Mask
    reference: Ints
    verdict: Ints
    outcome: Ints
    """An index into `OUTCOMES`."""
    votes: Votes
    orders: tuple[Ints, Ints] | None
    """The calls of the original and the swapped order, where both were run."""
    confidence: Floats | None
    """Where any was given: a number, or with `banded` an index into `CONFIDENCE_BANDS`. Negative if absent."""
    banded: bool
    groups: Coded
    ranks: Mapping[str, Floats]
    """Infinite where the ranker did not retrieve the row."""
    slices: Mapping[str, Coded]

    def __len__(self) -> int:
        return len(self.reference)

    @cached_property
    def referenced(self) -> Mask:
        return self.reference != NONE

    @cached_property
    def judged(self) -> Mask:
        return self.verdict != NONE

    @cached_property
    def compared(self) -> Mask:
        return self.referenced & self.judged

    @cached_property
    def agreed(self) -> Mask:
        return self.compared & (self.reference == self.verdict)

    @cached_property
    def votes_per_place(self) -> Ints:
        """Places by rows: how many raters gave that label."""
        places = len(self.scale.labels)
        cells = self.votes.place * len(self) + self.votes.row
        return np.bincount(cells, minlength=places * len(self)).reshape(places, len(self))

    @cached_property
    def votes_per_row(self) -> Ints:
        return np.bincount(self.votes.row, minlength=len(self))

    def take(self, chosen: Mask) -> "Ratings":
        """The chosen rows, without their slices."""
        rows, kept = np.flatnonzero(chosen), np.flatnonzero(chosen[self.votes.row])
        position = np.empty(len(self), np.intp)
        position[rows] = np.arange(len(rows))
        return replace(
            self,
            labelled=self.labelled[rows],
            reference=self.reference[rows],
            verdict=self.verdict[rows],
            outcome=self.outcome[rows],
            votes=Votes(position[self.votes.row[kept]], self.votes.rater.take(kept), self.votes.place[kept]),
            orders=None if self.orders is None else (self.orders[0][rows], self.orders[1][rows]),
            confidence=None if self.confidence is None else self.confidence[rows],
            groups=self.groups.take(rows),
            ranks={ranker: ranks[rows] for ranker, ranks in self.ranks.items()},
            slices={},
        )


def line_up(scale: Scale, rows: Iterable[Row]) -> Ratings:
    rows = list(rows)
    verdicts = [settle(row.answer, row.swapped) for row in rows]
    verdict = _calls(scale, verdicts)
    outcome = _indexes([answer.outcome for answer in verdicts], OUTCOMES)
    outcome[(outcome == OUTCOMES.index(Outcome.JUDGED)) & (verdict == NONE)] = OUTCOMES.index(Outcome.UNREADABLE)
    orders = None
    if scale.kind == Kind.PAIRWISE and any(row.swapped for row in rows):
        orders = _calls(scale, [row.answer for row in rows]), _calls(scale, [row.swapped for row in rows])
    confidence, banded = _confidence([answer.confidence for answer in verdicts])
    rankers = sorted({ranker for row in rows for ranker in row.ranks})
    fields = sorted({field for row in rows for field in row.slices})
    return Ratings(
        scale=scale,
        labelled=np.array([row.labelled for row in rows], bool),
        reference=_indexes([row.reference for row in rows], scale.labels),
        verdict=verdict,
        outcome=outcome,
        votes=_votes(scale, rows),
        orders=orders,
        confidence=confidence,
        banded=banded,
        groups=Coded.of([row.group for row in rows]),
        ranks={ranker: np.array([row.ranks.get(ranker, np.inf) for row in rows], float) for ranker in rankers},
        slices={field: Coded.of([row.slices.get(field, "") for row in rows]) for field in fields},
    )


def _indexes(words: Sequence[object], known: Sequence[object]) -> Ints:
    index = {word: position for position, word in enumerate(known)}
    return np.array([index.get(word, NONE) for word in words], np.intp)


def _calls(scale: Scale, answers: Sequence[Answer | None]) -> Ints:
    judged = Outcome.JUDGED
    return _indexes([answer.value if answer and answer.outcome == judged else None for answer in answers], scale.labels)


def _votes(scale: Scale, rows: Sequence[Row]) -> Votes:
    places = {label: place for place, label in enumerate(scale.labels)}
    numbers, raters, given = [], [], []
    for number, row in enumerate(rows):
        for rater, label in dict(row.labels).items():
            if label != UNCLEAR:
                numbers.append(number)
                raters.append(rater)
                given.append(places[label])
    return Votes(np.array(numbers, np.intp), Coded.of(raters), np.array(given, np.intp))


def _confidence(given: Sequence[float | str | None]) -> tuple[Floats | None, bool]:
    """Numbers and words can't be set on one axis, so a judge that gives both is read by its commoner form."""
    words = sum(isinstance(confidence, str) for confidence in given)
    numbers = len(given) - words - given.count(None)
    if words > numbers:
        return _indexes(given, CONFIDENCE_BANDS).astype(float), True
    if not numbers:
        return None, False
    return np.array([NONE if each is None or isinstance(each, str) else each for each in given], float), False
