from tests.access.route import (
    EDIT,
    MEMBERS,
    Route,
    form,
    named_endpoints,
    version_endpoints,
)
from tests.access.world import at_rubric

ROUTES = [
    Route("rubrics", get=MEMBERS),
    form("new-rubric", EDIT),
    Route("rubric", at_rubric, get=MEMBERS),
    form("edit-rubric", EDIT, at_rubric),
    Route("archive-rubric", at_rubric, post=EDIT),
    *named_endpoints("rubrics", at_rubric, MEMBERS),
    *version_endpoints("rubricversions", at_rubric, MEMBERS),
]
