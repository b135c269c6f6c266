"""An import's steps. Each hands the work to a job."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from calibration.imports.choices import Choices
from calibration.imports.models import Import, UploadPart
from labelling.sets.models import Set
from labelling.tables.errors import shortened
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import lock_team
from registry.jobs.models import Job
from registry.jobs.services import cancel_jobs, start_job
from registry.judges.models import Judge
from registry.rubrics.models import Rubric
from registry.teams.access import require
from registry.teams.models import Membership, Project
from registry.teams.roles import Can

SURVEY_JOB, ROWS_JOB = "import.survey", "import.rows"
PART_SIZE = 4 * 2**20
UPLOAD_LIFETIME = timedelta(days=1)
MOST_WAITING = 20


class Destination(NamedTuple):
    """Without a set, or without a rubric too, the import creates what is missing."""

    project: Project
    rubric: Rubric | None = None
    set: Set | None = None
    judge: Judge | None = None


@transaction.atomic
def begin_import(
    actor: Membership, into: Destination, file_name: str, parts: Iterable[bytes], choices: Choices | None = None
) -> Import:
    """With `choices` the rows are read at once. Without, the columns are surveyed for the user to confirm."""
    require(actor, Can.EDIT, into.project)
    make_room(actor)
    upload = Import.objects.create(actor=actor, file_name=shortened(file_name, 200), **into._asdict())
    for part in parts:
        upload.parts.create(data=part)
    _start(upload, ROWS_JOB if choices else SURVEY_JOB, choices or Choices())
    return upload


def make_room(actor: Membership) -> None:
    """Drop the member's uploads that could not be read, and refuse another where too many are unfinished."""
    stopped = [Job.State.FAILED, Job.State.CANCELLED]
    discard(actor.imports.filter(step=Import.Step.COLUMNS, survey_json="", job__state__in=stopped))
    if waiting(actor.imports.all()).count() >= MOST_WAITING:
        raise Refused(f"You have {MOST_WAITING} unfinished imports. Confirm or cancel some first.")


def choose_sheet(actor: Membership, upload: Import, sheet: str) -> None:
    _continue(actor, upload, SURVEY_JOB, Choices(sheet=sheet))


def preview_import(actor: Membership, upload: Import, choices: Choices) -> None:
    _continue(actor, upload, ROWS_JOB, replace(choices, dry_run=True))


def confirm_import(actor: Membership, upload: Import, **decided: Any) -> None:
    if upload.step == Import.Step.COLUMNS:
        raise Refused("This import has no preview to confirm yet.")
    _continue(actor, upload, ROWS_JOB, replace(upload.choices, dry_run=False, **decided))


def cancel_import(actor: Membership, upload: Import) -> None:
    require(actor, Can.EDIT, upload.project)
    discard(Import.objects.filter(pk=upload.pk))
    upload.refresh_from_db()


def waiting(imports: QuerySet[Import]) -> QuerySet[Import]:
    return imports.filter(step__in=[Import.Step.COLUMNS, Import.Step.PREVIEW])


@transaction.atomic
def discard(imports: QuerySet[Import]) -> None:
    """End unfinished imports, and drop all that they hold of their files."""
    cancel_jobs(Job.objects.filter(pk__in=waiting(imports).values("job")))
    UploadPart.objects.filter(upload__in=imports).delete()
    waiting(imports).update(step=Import.Step.CANCELLED, survey_json="", preview_json="")


def discard_abandoned() -> None:
    if (old := waiting(Import.objects.filter(created__lt=timezone.now() - UPLOAD_LIFETIME))).exists():
        discard(old)


@transaction.atomic
def _continue(actor: Membership, upload: Import, kind: str, choices: Choices) -> None:
    require(actor, Can.EDIT, upload.project)
    lock_team(actor.team)
    upload.refresh_from_db()
    if not upload.is_open:
        raise Refused(f"This import is {upload.step}. Upload the file again.")
    cancel_jobs(Job.objects.filter(pk=upload.job_id or 0))
    _start(upload, kind, choices)


def _start(upload: Import, kind: str, choices: Choices) -> None:
    upload.choices_json = canonical(choices.as_dict())
    title = f"{'Reading' if kind == SURVEY_JOB or choices.dry_run else 'Importing'} {upload}"
    upload.job = start_job(upload.actor, kind, upload.pk, upload.project, title)
    upload.save(update_fields=["choices_json", "job"])
