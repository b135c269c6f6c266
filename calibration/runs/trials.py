"""Trying a method on a few development rows, and testing a connection. Neither makes a record."""

from datetime import timedelta
from itertools import zip_longest
from typing import Any

from django.db import transaction
from django.utils import timezone

from calibration.runs.models import Trial
from calibration.runs.turns import connection_for
from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.items.splits import Split
from labelling.sets.models import Entry
from registry.connections.models import Connection
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.versions import newest
from registry.jobs.models import Job
from registry.jobs.services import start_job
from registry.judges.method import Basis, Method
from registry.judges.models import Judge
from registry.judges.services import check_connection, draft_version
from registry.rubrics.models import Rubric
from registry.teams.access import require
from registry.teams.models import Membership, Project
from registry.teams.roles import Can

TRIAL_JOB, TEST_JOB = "trial", "test-connection"
TRIAL_ROWS = 4
TRIAL_LIFETIME = timedelta(hours=1)


def start_trial(actor: Membership, rubric: Rubric, method: Method, connection: Connection | None) -> Trial:
    require(actor, Can.EDIT, rubric.project)
    if method.basis == Basis.EXTERNAL:
        raise Refused("An external judge runs elsewhere, so it can't be tried here.")
    draft = draft_version(Judge(project=rubric.project, connection=connection), newest(rubric.versions), method)
    check_connection(connection, method)
    connection, entries = connection_for(draft), _some_rows(Door(actor, rubric))
    if not entries:
        raise Refused("There are no development rows to try it on. Import some into a set on this rubric.")
    with transaction.atomic():
        trial = Trial.objects.create(
            actor=actor, rubric_version=draft.rubric_version, method_json=canonical(method.as_dict()), entries=entries
        )
        given = {"connection": connection.pk if connection else None, "brief": True}
        trial.job = start_job(actor, TRIAL_JOB, trial.pk, rubric.project, "Trying the judge", **given)
        trial.save(update_fields=["job"])
    return trial


def _some_rows(door: Door) -> list[int]:
    """Rows of different reference labels, where there are such."""
    entries = Entry.objects.filter(set__rubric=door.rubric, set__archived=False, split=Split.DEVELOPMENT)
    by_label: dict[str, list[int]] = {}
    for pk, reference in door.admit(entries).order_by("id").values_list("pk", "reference")[:200]:
        by_label.setdefault(reference, []).append(pk)
    return [pk for group in zip_longest(*by_label.values()) for pk in group if pk][:TRIAL_ROWS]


def results_of(actor: Membership, trial: Trial) -> list[dict[str, Any]]:
    """Each row with its prompt and reply, as the door admits them."""
    door = Door(actor, trial.rubric_version.rubric)
    entries = door.admit(Entry.objects.filter(pk__in=trial.entries)).select_related("item", "set").in_bulk()
    shown = [each | {"entry": entries[each["entry"]]} for each in trial.results or [] if each["entry"] in entries]
    origins = [each["entry"].item.origin for each in shown]
    door.note(
        {
            Shown.VERDICTS: origins,
            Shown.LABELS: [each["entry"].item.origin for each in shown if each["entry"].reference],
        }
    )
    return shown


def start_test(actor: Membership, project: Project, connection: Connection, model: str) -> Job:
    require(actor, Can.EDIT, project)
    if not (model := model.strip()) or len(model) > 200 or not model.isprintable():
        raise Refused("Name the model to test with, as its provider does.", "model")
    given = {"connection": connection.pk, "brief": True, "model": model}
    return start_job(actor, TEST_JOB, connection.pk, project, f"Testing {connection}", **given)


def forget_old_trials() -> None:
    if (old := Trial.objects.filter(created__lt=timezone.now() - TRIAL_LIFETIME)).exists():
        old.delete()
