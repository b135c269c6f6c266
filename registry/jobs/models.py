from django.db import models
from django.utils import timezone

from registry.teams.models import Membership, Project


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
    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs")
    title = models.CharField(max_length=300)
    given = models.JSONField(default=dict, help_text="The job's options.")
    result = models.JSONField(default=dict, help_text="What it made. `page` is where its user goes next.")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    progress = models.PositiveBigIntegerField(default=0)
    lease = models.CharField(max_length=32, blank=True)
    due = models.DateTimeField(default=timezone.now, help_text="When the sweep sends the job again.")
    lapses = models.PositiveIntegerField(default=0, help_text="How often in a row a worker died holding the job.")
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "due"]), models.Index(fields=["kind", "target"])]

    def get_absolute_url(self) -> str:
        return self.project.url("job", self.pk)

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN
