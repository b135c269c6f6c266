from calibration.runs.models import Trial
from registry.connections.services import create_connection
from registry.jobs.models import Job
from tests.access.route import EDIT, MANAGE, READ, Route, first, form
from tests.access.world import at_calibration, at_judge


def furnish(world):
    world.connection = create_connection(
        world.owner, f"Model {world.marker}", "compatible", url="https://model.invalid"
    )
    job = Job.objects.filter(project=world.project).earliest("id")
    wording = world.version.rubric_version
    world.trial = Trial.objects.create(actor=world.owner, job=job, rubric_version=wording, entries=[])


def at_connection(world):
    return {"slug": world.connection.slug}


def at_trial(world):
    """A trial is open to whoever started it alone, who is the owner here."""
    return {"pk": world.trial.pk}


ROUTES = [
    Route("connections", get=READ),
    form("new-connection", MANAGE),
    form("edit-connection", MANAGE, at_connection),
    Route("test-connection", at_connection, post=EDIT),
    Route("try-new-judge", post=EDIT),
    Route("try-judge", at_judge, post=EDIT),
    Route("trial", at_trial, get=MANAGE, refusals=(403, 404)),
    Route("judge-file", first(at_judge), get=READ),
    Route("estimate", at_judge, get=EDIT),
    form("recalibrate", EDIT),
    Route("retry-errors", at_calibration, post=EDIT),
    Route("api-connections-list", get=READ, post=MANAGE),
    Route("api-connections-detail", at_connection, get=READ, patch=MANAGE),
    Route("api-connectiontests-list", at_connection, post=EDIT),
    Route("api-judgefiles-list", post=EDIT),
    Route("api-versionfiles-detail", first(at_judge), get=READ),
    Route("api-trials-list", post=EDIT),
    Route("api-trials-detail", at_trial, get=MANAGE, refusals=(403, 404)),
    Route("api-calibrations-estimate", at_judge, get=READ),
    Route("api-calibrations-retry", at_calibration, post=EDIT),
    Route("api-recalibrations-list", post=EDIT),
]
