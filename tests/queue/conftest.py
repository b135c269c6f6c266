import pytest

from tests.queue.rater import Rater


@pytest.fixture
def acting(api, project):
    return lambda member: Rater(api(member), project)


@pytest.fixture
def boss(acting, owner):
    return acting(owner)


@pytest.fixture
def ann(acting, labeller):
    return acting(labeller)


@pytest.fixture
def bob(acting, reviewer):
    return acting(reviewer)
