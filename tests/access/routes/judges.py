from tests.access.route import (
    EDIT,
    READ,
    Route,
    first,
    form,
    named_endpoints,
    version_endpoints,
)
from tests.access.world import at_judge

ROUTES = [
    form("new-judge", EDIT),
    Route("judge", at_judge, get=READ),
    form("edit-judge", EDIT, at_judge),
    Route("follow-rubric", at_judge, post=EDIT),
    Route("make-live", first(at_judge), post=EDIT),
    Route("archive-judge", at_judge, post=EDIT),
    *named_endpoints("judges", at_judge),
    *version_endpoints("judgeversions", at_judge),
    Route("api-judgeversions-live", first(at_judge), post=EDIT),
]
