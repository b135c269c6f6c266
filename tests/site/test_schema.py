from django.core.management import call_command


def test_the_schema_is_valid_and_generates_with_no_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/imports/" in (tmp_path / "schema.yaml").read_text()


def test_every_operation_documents_its_refusals(db, client):
    paths = client.get("/api/schema/?format=json").json()["paths"]
    assert all("4XX" in operation["responses"] for path in paths.values() for operation in path.values())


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
