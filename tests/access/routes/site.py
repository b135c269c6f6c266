from tests.access.route import ANYONE, EDIT, MEMBERS, READ, SIGNED_IN, Route


def at_job(world):
    return {"pk": world.upload.job_id}


ROUTES = [
    Route("home", get=SIGNED_IN),
    Route("health", get=ANYONE),
    Route("schema", get=ANYONE),
    Route("api", get=ANYONE),
    Route("project", get=MEMBERS),
    Route("history", get=READ),
    Route("project-history", get=READ),
    Route("api-events-list", get=READ),
    Route("api-events-detail", lambda world: {"number": 1}, get=READ),
    Route("job", at_job, get=READ),
    Route("cancel-job", at_job, post=EDIT),
    Route("api-jobs-list", get=READ),
    Route("api-jobs-detail", at_job, get=READ),
    Route("api-jobs-cancel", at_job, post=EDIT),
]
