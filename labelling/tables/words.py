"""What a cell's word means: a person's label, a judge's answer, a confidence, a split or a rank."""

from functools import lru_cache

from labelling.tables.cells import read_number
from registry.judges.outcomes import CONFIDENCE_BANDS, Answer, Outcome
from registry.rubrics.scales import CANNOT_JUDGE, FAIL, PASS, UNCLEAR, Scale, bare, fold


def outcome_word(outcome: str) -> str:
    """How a verdict's cell says why it holds no label."""
    return f"({outcome})"


SPLITS = {
    **dict.fromkeys(["development", "dev", "train", "training", "validation", "val"], "development"),
    **dict.fromkeys(["heldout", "holdout", "test"], "held-out"),
    "audit": "audit",
    "diagnostic": "diagnostic",
    "": "",
}
_ABSTENTIONS = frozenset([CANNOT_JUDGE, "cannot_judge", "can't judge", "abstain", "abstained"])
_UNREADABLE, _ABSTAINED = Answer(Outcome.UNREADABLE), Answer(Outcome.ABSTAINED)
_OUTCOMES = {outcome_word(outcome): Answer(outcome) for outcome in Outcome if outcome != Outcome.JUDGED}
_CACHED_WORDS = 1024
_HIGHEST_RANK = 1_000_000_000


class Vocabulary:
    """A scale's words and a team's own. A file repeats a few words many times, so each is looked up once."""

    def __init__(self, scale: Scale, own_words: dict[str, str]) -> None:
        self._scale = scale
        self._own = {_spelling(word): scale.read(label) or UNCLEAR for word, label in own_words.items()}
        self.label = lru_cache(_CACHED_WORDS)(self._label)
        self.answer = lru_cache(_CACHED_WORDS)(self._answer)

    def _label(self, word: str) -> str | None:
        """A person's label: empty for a blank cell, and None for a word off the scale."""
        if not fold(word):
            return ""
        label = self._own_label(word) or self._scale.read(word)
        return label or (UNCLEAR if bare(word) in (UNCLEAR, CANNOT_JUDGE) else None)

    def _answer(self, word: str) -> Answer | None:
        """A judge's answer, or None for a blank cell."""
        label = self._label(word)
        if label == "":
            return None
        if label and label != UNCLEAR:
            return Answer(Outcome.JUDGED, label)
        return _ABSTAINED if self._own_label(word) else unjudged(word)

    def _own_label(self, word: str) -> str | None:
        return self._own.get(_spelling(word)) or self._own.get(_spelling(bare(word)))


def scored_answer(word: str, threshold: float) -> Answer | None:
    """The answer that a score stands for, or None for a blank cell."""
    score = read_number(word)
    if score is not None:
        return Answer(Outcome.JUDGED, PASS if score >= threshold else FAIL, score=score)
    return unjudged(word) if fold(word) else None


def is_outcome(word: str) -> bool:
    return bare(word) in _OUTCOMES


def unjudged(word: str) -> Answer:
    """The answer of a word that is no label."""
    return _ABSTAINED if bare(word) in _ABSTENTIONS else _OUTCOMES.get(bare(word), _UNREADABLE)


def read_confidence(word: str) -> float | str | None:
    """A share from 0 to 1 or a band, and None for anything else."""
    folded = fold(word)
    if folded in CONFIDENCE_BANDS:
        return folded
    number = read_number(folded.removesuffix("%"))
    if number is None or not 0 <= number <= 100:
        return None
    if folded.endswith("%") or number > 10:
        return round(number / 100, 12)
    # A bare 4 may be 4%, 4 of 5 or 4 of 10.
    return number if number <= 1 else None


@lru_cache(_CACHED_WORDS)
def read_split(word: str) -> str | None:
    return SPLITS.get(fold(word).replace("-", "").replace("_", "").replace(" ", ""))


def read_rank(word: str) -> int | None:
    number = read_number(word)
    return int(number) if number is not None and number.is_integer() and 1 <= number <= _HIGHEST_RANK else None


def _spelling(word: str) -> str | float:
    """2, 2.0 and 2,0 are one word."""
    number = read_number(word)
    return fold(word) if number is None else number
