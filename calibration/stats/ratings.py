"""Labels and verdicts lined up as arrays. Records, `compare` and verification all start here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from calibration.stats.arrays import NONE, Floats, Ints, Mask
from calibration.stats.rows import Row, settle
from registry.judges.outcomes import CONFIDENCE_BANDS, Answer, Outcome
from registry.rubrics.scales import UNCLEAR, Scale

OUTCOMES = tuple(Outcome)


class Coded(NamedTuple):
    """A column of words: the distinct ones in order, and each entry's index among them, or `NONE` if empty."""

    names: tuple[str, ...]
    codes: Ints

    @classmethod
    def of(cls, words: Sequence[str]) -> Coded:
        names = tuple(sorted(set(words) - {""}))
        return cls(names, _indexes(words, names))

    def take(self, entries: Ints) -> Coded:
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

    def take(self, chosen: Mask) -> Ratings:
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
    # One pass into flat lists. Keeping the rows would keep the garbage collector busier than the figures.
    place = {label: index for index, label in enumerate(scale.labels)}
    labelled, references, verdicts, outcomes, confidences, groups = [], [], [], [], [], []
    vote_rows, vote_raters, vote_places = [], [], []
    originals: dict[int, int] = {}
    swaps: dict[int, int] = {}
    ranks: defaultdict[str, dict[int, int]] = defaultdict(dict)
    slices: defaultdict[str, dict[int, str]] = defaultdict(dict)

    def call(answer: Answer) -> int:
        return place.get(answer.value, NONE) if answer.outcome == Outcome.JUDGED else NONE

    for number, row in enumerate(rows):
        verdict = settle(row.answer, row.swapped)
        labelled.append(row.labelled)
        references.append(NONE if row.reference is None else place[row.reference])
        verdicts.append(call(verdict))
        outcomes.append(verdict.outcome)
        confidences.append(verdict.confidence)
        groups.append(row.group)
        for rater, label in dict(row.labels).items():
            if label != UNCLEAR:
                vote_rows.append(number)
                vote_raters.append(rater)
                vote_places.append(place[label])
        if row.swapped:
            originals[number], swaps[number] = call(row.answer), call(row.swapped)
        for ranker, rank in row.ranks.items():
            ranks[ranker][number] = rank
        for field, value in row.slices.items():
            slices[field][number] = value

    def filled[T](column: Mapping[int, T], absent: T) -> list[T]:
        return [column.get(number, absent) for number in range(len(labelled))]

    places, outcome = _ints(verdicts), _indexes(outcomes, OUTCOMES)
    outcome[(outcome == OUTCOMES.index(Outcome.JUDGED)) & (places == NONE)] = OUTCOMES.index(Outcome.UNREADABLE)
    confidence, banded = _confidence(confidences)
    return Ratings(
        scale=scale,
        labelled=np.array(labelled, bool),
        reference=_ints(references),
        verdict=places,
        outcome=outcome,
        votes=Votes(_ints(vote_rows), Coded.of(vote_raters), _ints(vote_places)),
        orders=(_ints(filled(originals, NONE)), _ints(filled(swaps, NONE))) if swaps else None,
        confidence=confidence,
        banded=banded,
        groups=Coded.of(groups),
        ranks={ranker: np.array(filled(ranks[ranker], np.inf), float) for ranker in sorted(ranks)},
        slices={field: Coded.of(filled(slices[field], "")) for field in sorted(slices)},
    )


def _ints(numbers: Sequence[int]) -> Ints:
    return np.array(numbers, np.intp)


def _indexes(words: Sequence[object], known: Sequence[object]) -> Ints:
    index = {word: position for position, word in enumerate(known)}
    return _ints([index.get(word, NONE) for word in words])


def _confidence(given: Sequence[float | str | None]) -> tuple[Floats | None, bool]:
    """Numbers and words can't be set on one axis, so a judge that gives both is read by its commoner form."""
    words = sum(isinstance(confidence, str) for confidence in given)
    numbers = len(given) - words - given.count(None)
    if words > numbers:
        return _indexes(given, CONFIDENCE_BANDS).astype(float), True
    if not numbers:
        return None, False
    return np.array([NONE if each is None or isinstance(each, str) else each for each in given], float), False
