import pytest
from rest_framework.test import APIClient

from registry.teams.tokens import create_token
from tests.production.making import approved_judge


@pytest.fixture
def live(owner, project):
    return approved_judge(owner, project)


@pytest.fixture
def sender(owner):
    return APIClient(headers={"Authorization": f"Bearer {create_token(owner, 'pipeline', role='sender')[1]}"})
