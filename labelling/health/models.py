from django.db import models

from labelling.sets.models import Set


class Case(models.TextChoices):
    """The hard cases that a set should include."""

    REFUSALS = "refusals", "Refusals, both right and needless"
    UNSUPPORTED = "unsupported", "Fluent claims that nothing supports"
    MISSING_CONTEXT = "missing-context", "Answers given with context missing"
    LONG = "long", "Long answers that are wrong"
    SHORT = "short", "Short answers that are right"


class Checklist(models.Model):
    """The team's word on which hard cases a set has."""

    set = models.OneToOneField(Set, models.PROTECT, related_name="checklist")
    included = models.JSONField(default=list)
