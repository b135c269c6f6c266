from tests.access.route import (
    EDIT,
    READ,
    Route,
    first,
    form,
    named_endpoints,
    version_endpoints,
)
from tests.access.world import at_set


def at_entry(world):
    return at_set(world) | {"pk": world.entry.pk}


def with_labels(world):
    return {"labels": "true"}


ROUTES = [
    Route("sets", get=READ),
    form("new-set", EDIT),
    Route("set", at_set, get=READ),
    Route("entries", at_set, get=READ, query=with_labels),
    Route("entry", at_entry, get=READ, query=with_labels),
    *(Route(name, at_set, post=EDIT) for name in ("freeze", "reveal", "carry-over", "relabel", "archive-set")),
    *named_endpoints("sets", at_set),
    *(Route(f"api-sets-{name}", at_set, post=EDIT) for name in ("reveal", "carry-over", "relabel")),
    Route("api-entries-list", at_set, get=READ, query=with_labels),
    Route("api-entries-detail", at_entry, get=READ, query=with_labels),
    *version_endpoints("setversions", at_set),
    Route("api-frozenrows-list", first(at_set), get=READ),
]
