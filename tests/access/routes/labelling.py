from labelling.queue.claiming import next_task
from labelling.queue.models import Task
from labelling.queue.planning import plan_labelling
from labelling.sets.freezing import start_freeze
from tests.access.route import EDIT, LABEL, READ, SIGNED_IN, Route, form
from tests.access.routes.sets import at_entry
from tests.access.world import at_set
from tests.making import import_rows, rows_of

_HOLDER = frozenset({"labeller"})


def furnish(world):
    import_rows(world.owner, world.set, rows_of((6, None, None), start=3))
    start_freeze(world.owner, world.set)
    plan_labelling(world.owner, world.set, 3)
    world.held = Task.objects.get(pk=next_task(world.members["labeller"], world.project).pk)


def at_task(world):
    return {"pk": world.held.pk}


def at_versions(world):
    return at_set(world) | {"number": 2, "older": 1}


ROUTES = [
    Route("queue", get=SIGNED_IN),
    *(Route(name, get=LABEL) for name in ("team-queue", "project-queue", "label")),
    *(Route(name, at_set, post=LABEL) for name in ("take-up", "give-up", "api-seats-take-up", "api-seats-give-up")),
    *(form(name, EDIT, at_set) for name in ("plan", "new-row", "draw-split")),
    *(form(name, EDIT, at_entry) for name in ("adjudicate", "correct-row")),
    Route("ask-for-label", at_entry, post=EDIT),
    *(Route(name, at_set, get=EDIT) for name in ("disputes", "api-disputes-list")),
    *(Route(name, at_set, get=READ) for name in ("set-health", "raters", "api-health-report")),
    *(Route(f"api-raters-{name}", at_set, get=READ) for name in ("agreement", "reach")),
    Route("compare-set-versions", at_set, get=READ, query=lambda world: {"change": "added"}),
    Route("api-changedrows-list", at_versions, get=READ),
    *(Route(name, at_set, post=EDIT) for name in ("move-rows", "hard-cases", "near-duplicates", "api-plans-ask")),
    *(Route(f"api-entries-{name}", at_set, post=EDIT) for name in ("move", "draw")),
    *(Route(name, at_set, post=EDIT) for name in ("api-adjudications-list", "api-health-duplicates")),
    Route("api-entries-list", at_set, post=EDIT),
    Route("api-entries-detail", at_entry, patch=EDIT),
    Route("api-health-hard-cases", at_set, put=EDIT),
    Route("api-plans-plan", at_set, get=READ, put=EDIT),
    Route("api-queue-list", get=LABEL),
    Route("api-tasks-list", get=LABEL),
    Route("api-tasks-next", post=LABEL),
    Route("api-tasks-detail", at_task, get=_HOLDER, refusals=(403, 404)),
    Route("api-tasks-label", at_task, post=_HOLDER, data=lambda world: {"value": "pass"}, refusals=(403, 404)),
    *(Route(f"api-tasks-{name}", at_task, post=_HOLDER, refusals=(403, 404)) for name in ("skip", "give-up")),
]
