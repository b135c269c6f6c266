from django.db import models

from calibration.records.models import Record, RecordRow
from calibration.runs.models import Run
from labelling.items.models import Item
from registry.history.models import Erasable, Evidence, parsed
from registry.jobs.models import Job
from registry.judges.models import Judge, JudgeVersion


class Cause(Erasable):
    """Why judge and people differ on a row. It holds wherever that judge gives that row the same verdict again."""

    class Kind(models.TextChoices):
        GAP = "rubric-gap", "A gap in the rubric"
        AMBIGUOUS = "rubric-ambiguous", "The rubric is open to two readings"
        MISSED = "missed-requirement", "Judge error: it missed a requirement"
        OUTSIDE = "outside-knowledge", "Judge error: it used outside knowledge"
        ORDER = "order-effect", "An effect of the order"
        NOISE = "noise", "Noise from run to run"
        LABEL = "label-error", "A label error"
        REFERENCE = "reference", "The item's reference answer is wrong or missing"
        EVIDENCE = "evidence", "The item holds too little evidence"
        TASTE = "taste", "A matter of taste"

    JUDGE_ERRORS = (Kind.MISSED, Kind.OUTSIDE)

    judge = models.ForeignKey(Judge, models.PROTECT, related_name="causes", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="causes")
    record = models.ForeignKey(Record, models.PROTECT, related_name="+", db_index=False)
    reference = models.CharField(max_length=60)
    value = models.CharField(max_length=60)
    kind = models.CharField(max_length=30, choices=Kind)
    accepted = models.BooleanField(default=False, help_text="A judge error that the team knowingly lives with.")
    said_to_reproduce = models.BooleanField(default=False, help_text="The team's word, for an external judge.")

    chained = [
        ("judge_id", "item_id", "record_id", "reference", "value", "kind", "accepted", "said_to_reproduce", "digest")
    ]

    class Meta:
        indexes = [models.Index(fields=["judge", "item"], name="cause_by_judge")]

    @property
    def note(self) -> str:
        return self.private.get("note", "")


class Rerun(Evidence):
    """One row judged again, to see whether its verdict comes back."""

    judge_version = models.ForeignKey(JudgeVersion, models.PROTECT, related_name="reruns")
    row = models.ForeignKey(RecordRow, models.PROTECT, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="+", db_index=False)
    run = models.OneToOneField(Run, models.PROTECT, related_name="+")

    chained = [("judge_version_id", "row_id", "item_id", "run_id")]


class Suggestion(models.Model):
    """A model's draft of one change to a rubric. It changes nothing until a person accepts it."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="suggestions")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    draft_json = models.TextField(blank=True)

    draft = parsed("draft_json")
