from django.db import models
from django.utils import timezone

from registry.teams.models import Membership


class Job(models.Model):
    """A piece of background work. This row is the record; a Celery message only points to it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.WAITING, State.RUNNING)

    kind = models.CharField(max_length=50)
    target = models.PositiveBigIntegerField(help_text="The id of what the job works on.")
    actor = models.ForeignKey(Membership, models.PROTECT, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    progress = models.PositiveBigIntegerField(default=0)
    lease = models.CharField(max_length=32, blank=True)
    due = models.DateTimeField(default=timezone.now, help_text="When the sweep sends the job again.")
    lapses = models.PositiveIntegerField(default=0, help_text="How often in a row a worker died holding the job.")
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "due"]), models.Index(fields=["kind", "target"])]

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN
