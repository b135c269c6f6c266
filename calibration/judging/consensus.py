"""One answer from a judge's repeats."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from registry.judges.outcomes import CONFIDENCE_BANDS, NO_ANSWER, REPLIED, Answer, Outcome
from registry.rubrics.scales import Kind, Scale


def consensus(scale: Scale, answers: Sequence[Answer]) -> tuple[Answer, bool]:
    """The majority, or the median grade, and whether the repeats differed.

    The majority is one of all repeats, so a vote among errors decides nothing. Without one, the answer is the
    commonest failure, which a retry may mend, or else "cannot judge".
    """
    if len(answers) <= 1:
        return (answers[0] if answers else NO_ANSWER), False
    unstable = len({answer.value for answer in answers if answer.outcome in REPLIED}) > 1
    votes = [answer for answer in answers if answer.outcome == Outcome.JUDGED]
    value = scale.consensus([vote.value for vote in votes])
    agreeing = [vote for vote in votes if vote.value == value]
    backing = votes if scale.kind == Kind.GRADED else agreeing
    if value is not None and 2 * len(backing) > len(answers):
        scores = [vote.score for vote in agreeing if vote.score is not None]
        return Answer(Outcome.JUDGED, value, _least_confidence(agreeing), median(scores) if scores else None), unstable
    outcomes = Counter(answer.outcome for answer in answers)
    failures = [outcome for outcome, _ in outcomes.most_common() if outcome not in REPLIED]
    abstained = not failures or 2 * outcomes[Outcome.ABSTAINED] > len(answers)
    return Answer(Outcome.ABSTAINED if abstained else failures[0]), unstable


def _least_confidence(votes: Sequence[Answer]) -> float | str | None:
    stated = [vote.confidence for vote in votes]
    if numbers := [confidence for confidence in stated if isinstance(confidence, int | float)]:
        return min(numbers)
    return next((band for band in CONFIDENCE_BANDS if band in stated), None)
