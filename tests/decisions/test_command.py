import socket

import orjson
import pytest

from calibration.site.cli import main
from registry.teams.tokens import create_token
from tests.decisions.making import decide, measured


@pytest.fixture
def gate(transactional_db, live_server, owner, auditor, project, api, monkeypatch):
    made = measured(owner, project, topic="refunds")
    decide(api(owner), made)
    monkeypatch.setenv("JUDGE_REGISTRY_URL", live_server.url)
    monkeypatch.setenv("JUDGE_REGISTRY_TOKEN", create_token(auditor, "CI")[1])
    return lambda *arguments: main(["gate", *arguments])


def test_exit_codes(gate, capsys, monkeypatch, tmp_path):
    assert gate("acme/app/grader", "--release", "v1.2") == gate("acme/app", "--slice", "topic=refunds") == 0
    assert "Trusted: acme/app/grader, version 1" in capsys.readouterr().out
    assert gate("acme/app/grader", "--slice", "topic=x", "--json") == 1
    assert orjson.loads(capsys.readouterr().out)["state"] == "out-of-scope"
    assert gate("acme/app/grader", "--use", "triage") == gate("acme/app/grader", "--version", "2") == 1

    (tmp_path / "bad.json").write_text("{")
    assert gate("acme/app/grader", "--file", str(tmp_path / "bad.json")) == gate("acme/app/nobody") == gate("acme") == 2
    monkeypatch.setenv("JUDGE_REGISTRY_TOKEN", "jr_wrong")
    assert gate("acme/app/grader") == 2
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("JUDGE_REGISTRY_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert gate("acme/app/grader") == 2
    assert capsys.readouterr().err.count("Could not tell") == 4
