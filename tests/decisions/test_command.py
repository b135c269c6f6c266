import socket

import orjson
import pytest

from calibration.site.cli import main
from registry.teams.tokens import create_token
from tests.decisions.making import decide, in_days, measured
from tests.making import api_path, import_rows, make_record, rows_of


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


def test_a_project_names_its_overrides_and_provisional_records(gate, owner, project, api, capsys):
    import_rows(owner, project.sets.get(), rows_of((16, None, "pass"), (14, None, "fail")), judge="Lax")
    record = make_record(owner, project.judges.get(slug="lax").versions.get(), project.sets.get())
    override = {"kind": "override", "calibration": record.calibration.number, "reason": "Urgent", "ends": in_days(5)}
    assert api(owner).post(api_path(project, "judges", "lax", "decisions"), override).status_code == 201
    assert gate("acme/app") == 1 and "only with --allow-override" in capsys.readouterr().out
    assert gate("acme/app", "--allow-override") == 0
    said = capsys.readouterr().out
    assert "acme/app/lax: It misses its bar." in said and "fewer than 100: acme/app/grader, acme/app/lax" in said
