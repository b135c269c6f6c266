from tests.access.route import (
    EDIT,
    READ,
    Route,
    form,
    named_endpoints,
    version_endpoints,
)
from tests.access.world import at_rubric


def at_bar(world):
    return {"slug": world.bar.slug}


ROUTES = [
    Route("bars", get=READ),
    form("new-bar", EDIT, at_rubric),
    Route("bar", at_bar, get=READ),
    form("edit-bar", EDIT, at_bar),
    Route("archive-bar", at_bar, post=EDIT),
    *named_endpoints("bars", at_bar),
    *version_endpoints("barversions", at_bar),
]
