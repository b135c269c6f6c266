import re

from django.core.management import call_command
from django.urls import resolve

from registry.web.api_policy import Filters


def test_the_schema_is_valid_and_generates_with_no_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/imports/" in (tmp_path / "schema.yaml").read_text()


def test_every_operation_documents_its_refusals(db, client):
    paths = client.get("/api/schema/?format=json").json()["paths"]
    assert all("4XX" in operation["responses"] for path in paths.values() for operation in path.values())


def test_a_list_knows_each_documented_filter_and_refuses_any_other(client, api, owner):
    lists = 0
    for address, path in client.get("/api/schema/?format=json").json()["paths"].items():
        documented = {each["name"] for each in path.get("get", {}).get("parameters", ()) if each["in"] == "query"}
        if "limit" in documented:
            assert "Paginated" in str(path["get"]["responses"]["200"]), address
            view, lists = resolve(re.sub(r"{\w+}", "1", address)).func.cls, lists + 1
            assert documented <= set(Filters().known(view, view.model.objects.none())), address
    assert lists > 30
    refused = api(owner).get("/api/v1/teams/acme/events/?actor=x")
    assert refused.status_code == 400 and "Choose from: topic, project, person" in refused.json()["actor"][0]


def test_an_error_outside_any_endpoint_is_json_in_the_api_and_a_page_elsewhere(db, client, monkeypatch):
    client.raise_request_exception = False
    monkeypatch.setattr("registry.web.api_policy.use_token", lambda key: 1 / 0)
    replies = {
        400: client.get("/api/v1/teams/", headers={"Host": "other.example"}),
        404: client.get("/api/v1/teams/x/tokens/0.85/"),
        500: client.get("/api/v1/teams/", headers={"Authorization": "Bearer any"}),
    }
    for status, reply in replies.items():
        assert (reply.status_code, list(reply.json())) == (status, ["detail"])
    assert "There is no such page" in client.get("/nothing/").text
