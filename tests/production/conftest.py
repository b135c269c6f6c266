import pytest
from rest_framework.test import APIClient

from registry.teams.tokens import create_token
from tests.production.making import ADDRESS, approved_judge, sent


@pytest.fixture
def live(owner, project):
    return approved_judge(owner, project)


@pytest.fixture
def sender(owner):
    return APIClient(headers={"Authorization": f"Bearer {create_token(owner, 'pipeline', role='sender')[1]}"})


@pytest.fixture
def flag(live, sender, api, reviewer):
    sender.post(live.rows, {"rows": sent(answer=f"Mail {ADDRESS}", reasoning=f"Names {ADDRESS}.")})
    return api(reviewer).post(live.flags, {"key": "p0", "label": "fail", "why": f"Leaks {ADDRESS}."}).json()["id"]
