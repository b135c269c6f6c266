from django.db import models

from registry.history.models import Evidence
from registry.rubrics.models import Rubric
from registry.teams.models import User


class Shown(models.TextChoices):
    LABELS = "labels"
    VERDICTS = "verdicts"


class Exposure(Evidence):
    """Someone was shown the labels or the verdicts of the items whose origins run from `first` to `last`."""

    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="+", db_index=False)
    shown = models.CharField(max_length=10, choices=Shown)
    first = models.PositiveBigIntegerField()
    last = models.PositiveBigIntegerField()

    chained = [("user_id", "rubric_id", "shown", "first", "last")]

    class Meta:
        indexes = [models.Index(fields=["user", "rubric", "last"], name="exposure_by_reader")]
