from django.db import models

from labelling.items.models import Item
from registry.history.models import Erasable, Evidence
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import Answer, Outcome

ORDINARY, SWAPPED = "", "swapped"
"""Variants. Any other is a probe's."""


class Run(Evidence):
    """A judge version's verdicts. All that were imported for one version share a run."""

    judge_version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="runs")
    imported = models.BooleanField()

    chained = [("judge_version_id", "imported")]


class Verdict(Erasable):
    """Its content holds the reasoning, and the raw reply. Of the attempts at one call, the last counts."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="verdicts", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="verdicts")
    variant = models.CharField(max_length=40, blank=True)
    repeat = models.PositiveSmallIntegerField(default=0)
    attempt = models.PositiveSmallIntegerField(default=1)
    outcome = models.CharField(max_length=20, choices=[(outcome.value, outcome.value) for outcome in Outcome])
    value = models.CharField(max_length=60, blank=True)
    score = models.FloatField(null=True)
    confidence = models.FloatField(null=True)
    band = models.CharField(max_length=10, blank=True, help_text="A confidence that was given as a word.")

    chained = [
        (
            *("run_id", "item_id", "variant", "repeat", "attempt", "outcome", "value", "score", "confidence", "band"),
            "digest",
        )
    ]

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "item", "variant", "repeat", "attempt"], name="one_verdict_per_call")
        ]

    @property
    def answer(self) -> Answer:
        return answer_of(*(getattr(self, column) for column in ANSWER_COLUMNS))

    @property
    def reasoning(self) -> str:
        return self.private.get("reasoning", "")


ANSWER_COLUMNS = ("outcome", "value", "confidence", "band", "score")
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}


def answer_of(outcome: str, value: str, confidence: float | None, band: str, score: float | None) -> Answer:
    return Answer(_OUTCOMES[outcome], value, band or confidence, score)


def answer_columns(answers: list[Answer]) -> dict[str, list]:
    stated = [answer.confidence for answer in answers]
    return {
        "outcome": [answer.outcome.value for answer in answers],
        "value": [answer.value for answer in answers],
        "score": [answer.score for answer in answers],
        "confidence": [None if isinstance(each, str) else each for each in stated],
        "band": [each if isinstance(each, str) else "" for each in stated],
    }
