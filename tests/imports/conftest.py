import pytest

from tests.history.breaks import find_break
from tests.imports.ways import through_admin, through_api
from tests.making import make_rubric, make_set


@pytest.fixture
def answers(owner, project):
    """An empty pass-fail set. Whatever a test does to it, the history must verify afterwards."""
    yield make_set(owner, make_rubric(owner, project))
    assert find_break(project.team) is None


@pytest.fixture(params=["admin", "api"])
def bring(request, maintainer, page, api):
    """Import a file with its columns as guessed, by each way in. It returns what the user is told."""
    client, way = (page(maintainer), through_admin) if request.param == "admin" else (api(maintainer), through_api)
    return lambda target, data: way(client, target, data.encode() if isinstance(data, str) else data)
