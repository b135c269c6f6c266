"""The queue's working state. None of it is evidence: the labels are."""

from django.db import models

from labelling.items.models import Item
from labelling.sets.models import Entry, Set
from registry.rubrics.models import RubricVersion
from registry.teams.models import Membership

MOST_LABELS = 20


class Plan(models.Model):
    """What a set asks for."""

    set = models.OneToOneField(Set, models.PROTECT, related_name="plan")
    labels = models.PositiveSmallIntegerField(null=True, help_text="Null for the default: 2, or 1 in a team of one.")
    overlap = models.PositiveSmallIntegerField(default=100, help_text="The percentage of rows that get them all.")
    named_only = models.BooleanField(default=False)
    hidden = models.JSONField(null=True, help_text="The fields that raters don't see. Null to go by their names.")
    pair = models.JSONField(default=list, help_text="The fields that are answers A and B. Empty to go by their names.")

    per_row = models.PositiveSmallIntegerField(default=0, help_text="`labels`, with the default worked out.")
    wording = models.ForeignKey(RubricVersion, models.PROTECT, null=True, related_name="+")
    synced = models.PositiveBigIntegerField(default=0, help_text="The openings follow the history up to this entry.")


class Opening(models.Model):
    """An entry that lacks labels. Everyone walks them in the order of their ids: a new id offers one again."""

    set = models.ForeignKey(Set, models.PROTECT, related_name="openings", db_index=False)
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="opening")
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
    missing = models.PositiveSmallIntegerField()
    asked = models.PositiveSmallIntegerField(default=0, help_text="A total that was asked of anyone, beyond the plan.")

    class Meta:
        indexes = [models.Index(fields=["set", "id"], name="opening_in_order")]


class Seat(models.Model):
    """A member's place in a set's queue."""

    member = models.ForeignKey(Membership, models.PROTECT, related_name="seats", db_index=False)
    set = models.ForeignKey(Set, models.PROTECT, related_name="seats")
    named = models.BooleanField(default=False)
    anyway = models.BooleanField(default=False, help_text="Takes rows whose labels or verdicts they have seen, too.")
    cursor = models.PositiveBigIntegerField(default=0, help_text="The last opening that they have passed.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "set"], name="one_seat_per_set")]


class Task(models.Model):
    """An item, as it read and under the wording that held when it was handed to a member."""

    class State(models.TextChoices):
        HELD = "held"
        DONE = "done"
        SKIPPED = "skipped"
        GIVEN_UP = "given-up", "Given up"
        LAPSED = "lapsed"

    member = models.ForeignKey(Membership, models.PROTECT, related_name="tasks")
    set = models.ForeignKey(Set, models.PROTECT, related_name="tasks", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="tasks")
    wording = models.ForeignKey(RubricVersion, models.PROTECT, related_name="+", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.HELD.value)
    until = models.DateTimeField(null=True, help_text="The end of the lease. Null unless the task is held.")

    class Meta:
        indexes = [
            models.Index(fields=["member", "until"], name="task_by_holder"),
            models.Index(fields=["set", "until"], name="task_by_lease"),
        ]
