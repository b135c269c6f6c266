from django.db import models
from django.utils import timezone

from calibration.runs.attempts import ANSWER_COLUMNS, ORDINARY, SWAPPED, answer_of
from labelling.items.models import Item
from registry.history.models import Erasable, Evidence, parsed
from registry.jobs.models import Job
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import Answer, Outcome
from registry.rubrics.models import RubricVersion
from registry.teams.models import Membership

__all__ = ["ANSWER_COLUMNS", "ORDINARY", "SWAPPED", "Run", "Trial", "Verdict", "answer_columns", "answer_of"]


class Run(Evidence):
    """A judge version's verdicts. All that were imported for one version share a run."""

    judge_version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="runs")
    imported = models.BooleanField()
    url = models.CharField(max_length=500, blank=True, help_text="Where its calls go.")

    chained = [("judge_version_id", "imported", "url")]


class Verdict(Erasable):
    """Its content holds the reasoning, the request and the raw reply. Of the attempts at one call, the last counts."""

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
    served_model = models.CharField(max_length=200, blank=True)
    input_tokens = models.PositiveBigIntegerField(null=True)
    output_tokens = models.PositiveBigIntegerField(null=True)
    cost = models.FloatField(null=True, help_text="US dollars. Null where it is unknown.")
    seconds = models.FloatField(null=True)
    invented_quotes = models.PositiveSmallIntegerField(default=0)

    chained = [
        (
            *("run_id", "item_id", "variant", "repeat", "attempt", "outcome", "value", "score", "confidence", "band"),
            *("served_model", "input_tokens", "output_tokens", "cost", "seconds", "invented_quotes", "digest"),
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


class Trial(models.Model):
    """A method tried on a few rows. Only whoever asked sees it, and it is soon deleted."""

    actor = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    rubric_version = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+")
    method_json = models.TextField()
    entries = models.JSONField()
    results_json = models.TextField(blank=True)

    results = parsed("results_json")


def answer_columns(answers: list[Answer]) -> dict[str, list]:
    stated = [answer.confidence for answer in answers]
    return {
        "outcome": [answer.outcome.value for answer in answers],
        "value": [answer.value for answer in answers],
        "score": [answer.score for answer in answers],
        "confidence": [None if isinstance(each, str) else each for each in stated],
        "band": [each if isinstance(each, str) else "" for each in stated],
    }
