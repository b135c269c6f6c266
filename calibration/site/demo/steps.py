"""The demo's steps. Each goes through the real services, and waits for the jobs that it starts."""

from typing import Any

import orjson

from calibration.bars.models import BarVersion
from calibration.imports.choices import Choices
from calibration.imports.models import Import
from calibration.imports.services import Destination, begin_import
from calibration.records.models import Calibration
from calibration.records.services import calibrate_current_rows
from labelling.sets.models import Set
from labelling.tables.mapping import Mapping
from registry.errors import Refused
from registry.jobs.models import Job
from registry.jobs.worker import work
from registry.judges.models import JudgeVersion
from registry.teams.joining import accept_invitation, invite, new_user
from registry.teams.models import Membership, Project
from registry.teams.roles import Role
from registry.teams.services import create_team

Members = dict[str, Membership]

MADE_UP = "Demo data: model-written and model-labelled."
RATERS = ("Rater A (model-labelled)", "Rater B (model-labelled)", "Rater C (model-labelled)")


def start_team(name: str) -> Members:
    """A team with one passwordless member in each role."""
    users = {role.value: new_user(f"{role}@{name.lower()}.example", f"{name} {role}") for role in Role}
    founder = users[Role.OWNER]
    founder.is_superuser = True
    founder.save()
    members = {Role.OWNER.value: create_team(founder, name, is_demo=True)}
    for role in list(users)[1:]:
        members[role] = accept_invitation(invite(members[Role.OWNER], users[role].email, role)[0], users[role])
    return members


def finish(project: Project) -> None:
    """Do its jobs here: each of a worker's processes would first spend seconds on loading the same libraries."""
    while jobs := project.jobs.filter(state__in=Job.OPEN).order_by("id"):
        for job in jobs:
            work(job.pk)
    if failed := project.jobs.filter(state=Job.State.FAILED).first():
        raise Refused(f"The demo could not be loaded: {failed.error}")


def load(actor: Membership, target: Set, rows: list[dict[str, Any]], mapping: Mapping, **choices: Any) -> None:
    into = Destination(target.project, target.rubric, target)
    upload = begin_import(actor, into, "demo.json", [orjson.dumps(rows)], Choices(mapping, **choices))
    finish(target.project)
    if (upload := Import.objects.get(pk=upload.pk)).step != Import.Step.DONE:
        raise Refused(f"The demo could not be loaded: {upload.preview['problems'][:1]}")
    target.refresh_from_db()


def measure(actor: Membership, version: JudgeVersion, target: Set, split: str, bar: BarVersion) -> Calibration:
    target.refresh_from_db()
    calibrate_current_rows(actor, [version], target, split, bar)
    finish(target.project)
    return version.calibrations.latest("number")
