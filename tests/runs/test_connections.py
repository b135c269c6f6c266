import pytest
from django.apps import apps

from tests.making import api_path
from tests.mock_model import error
from tests.runs.making import KEY, MODEL, called_judge, connect

PATH = "/api/v1/teams/acme/connections/"


@pytest.mark.parametrize("url", ["", "http://127.0.0.1:1/v1", "http://localhost/v1"])
def test_only_the_operator_can_give_a_private_address(owner, api, url):
    asked = {"name": "Local", "provider": "ollama", "url": url}
    assert "private network" in api(owner).post(PATH, asked).json()["url"][0]
    owner.user.is_superuser = True
    owner.user.save()
    assert api(owner).post(PATH, asked).status_code == 201


def test_a_changed_url_clears_the_key_and_the_operators_leave(owner, api, model):
    connection, client = connect(owner, model, "compatible"), api(owner)
    assert client.patch(PATH + "mock/", {"concurrency": 2}).json()["has_key"]
    assert not client.patch(PATH + "mock/", {"url": "https://models.example/v1"}).json()["has_key"]
    connection.refresh_from_db()
    assert (connection.allow_private, connection.concurrency) == (False, 2)
    assert client.patch(PATH + "mock/", {"url": model.url("compatible")}).status_code == 400


def test_the_test_button_says_what_answered_or_why_not(owner, project, api, model):
    connect(owner, model)
    path, client = api_path(project, "connections", "mock", "test"), api(owner)
    assert f"{MODEL} answered" in client.post(path, {"model": MODEL}).json()["result"]["answer"]
    model.script(error(401))
    assert "refused the key" in client.post(path, {"model": MODEL}).json()["detail"]


def test_the_key_shows_nowhere_even_where_the_endpoint_echoes_it(owner, project, api, page, model, caplog):
    made, client = called_judge(owner, project, model), api(owner)
    model.script(error(400, f"Bad request with {KEY}"))
    client.post(made.calibrations, {"set": "answers", "preset": "triage"})
    refused = page(owner).post(project.url("new-connection"), {"provider": "openai", "key": KEY})

    shown = [client.get(path) for path in (PATH, made.calibrations + "1/rows/", api_path(project, "jobs"))]
    shown += [
        page(owner).get(project.url(*name))
        for name in (["connections"], ["edit-connection", "mock"], ["judge-file", "grader", 1])
    ]
    stored = str([list(table._default_manager.values_list()) for table in apps.get_models()])
    assert "Bad request with [key]" in stored
    assert all(
        KEY not in text for text in (stored, caplog.text, *(each.content.decode() for each in (*shown, refused)))
    )
