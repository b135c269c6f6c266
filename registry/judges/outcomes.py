"""What came of asking a judge about one item. No Django here."""

from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    JUDGED = "judged"
    ABSTAINED = "abstained"
    UNREADABLE = "unreadable"
    REFUSED = "refused"
    TRUNCATED = "truncated"
    ERROR = "error"
    MISSING = "missing"


class Answer(NamedTuple):
    """A judge's answer. Only a `JUDGED` one has a value, so that an error can never pass for a label."""

    outcome: Outcome
    value: str = ""
    confidence: float | str | None = None
    """Confidence in the value given: a number from 0 to 1, or one of `CONFIDENCE_BANDS`."""
    score: float | None = None


REPLIED = (Outcome.JUDGED, Outcome.ABSTAINED)
CONFIDENCE_BANDS = ("low", "medium", "high")
NO_ANSWER = Answer(Outcome.MISSING)
