from django.db import models
from django.urls import reverse
from django.utils import timezone

from calibration.imports.choices import Choices
from labelling.sets.models import Set
from labelling.sets.services import wording_for
from registry.history.models import parsed
from registry.history.versions import newest
from registry.jobs.models import Job
from registry.judges.models import Judge
from registry.rubrics.models import Rubric
from registry.rubrics.scales import Scale
from registry.teams.models import Membership, Project


class Import(models.Model):
    """A file on its way in. Until `step` is done, it has changed nothing."""

    class Step(models.TextChoices):
        COLUMNS = "columns", "Waiting for its columns"
        PREVIEW = "preview", "Waiting for confirmation"
        DONE = "done", "Imported"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.PROTECT, related_name="imports")
    actor = models.ForeignKey(Membership, models.PROTECT, related_name="imports")
    created = models.DateTimeField(default=timezone.now)
    file_name = models.CharField(max_length=200)
    rubric = models.ForeignKey(Rubric, models.PROTECT, null=True, related_name="+")
    set = models.ForeignKey(Set, models.PROTECT, null=True, related_name="imports")
    judge = models.ForeignKey(Judge, models.PROTECT, null=True, related_name="+", help_text="Whose page it began on.")
    step = models.CharField(max_length=20, choices=Step, default=Step.COLUMNS.value)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    choices_json = models.TextField(blank=True)
    survey_json = models.TextField(blank=True)
    preview_json = models.TextField(blank=True)

    stored_choices = parsed("choices_json")
    survey = parsed("survey_json")
    preview = parsed("preview_json")

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("admin:import", args=[self.pk])

    @property
    def choices(self) -> Choices:
        return Choices.from_dict(self.stored_choices)

    @property
    def left_out(self) -> list[str]:
        """The file's columns that have no role."""
        used = mapping.columns if (mapping := self.choices.mapping) else []
        return [header for header, _ in self.survey.get("columns", []) if header not in used]

    @property
    def is_open(self) -> bool:
        return self.step in (self.Step.COLUMNS, self.Step.PREVIEW)

    @property
    def scale(self) -> Scale | None:
        if self.set:
            return wording_for(self.set).scale
        if self.rubric:
            return newest(self.rubric.versions).scale
        return Scale.parse(self.choices.scale, self.choices.pass_mark) if self.choices.scale else None


class UploadPart(models.Model):
    """An upload waits in the database, so that web and worker share no disk. In parts, so that storing it is flat."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    data = models.BinaryField()
