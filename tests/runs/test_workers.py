"""Runs on a real server, with its Celery worker."""

import os
import signal
import time
from collections import Counter

import pytest

from bench.server import API
from calibration.runs.models import Verdict
from registry.jobs.models import Job
from registry.jobs.services import sweep
from registry.jobs.worker import work
from tests.mock_model import MockModel, verdicts
from tests.runs.making import MODEL, as_people_did, called_judge, labelled_rows
from tests.server import eventually

_OTHER_TEAM = """
from registry.teams.models import User
from registry.teams.services import create_project
from registry.teams.tokens import create_token
from tests.people import start_team
owner = start_team("Other")
create_project(owner, "App")
User.objects.update(is_superuser=True)
print(create_token(owner, "test")[1])
"""


def test_a_lost_and_a_doubled_message_give_one_call_a_row(owner, project, api, model, request):
    made, client = called_judge(owner, project, model), api(owner)
    client.post(made.calibrations.replace("judges/grader/calibrations", "sets/answers/versions"))
    sent = request.getfixturevalue("sent_jobs")
    client.post(made.calibrations + "?wait=0", {"set": "answers", "set_version": 1, "preset": "triage"})
    lost = sent.pop()
    Job.objects.filter(pk=lost).update(due="2000-01-01T00:00Z")
    sweep()
    for job in sent * 2:
        work(job)

    assert client.get(made.calibrations + "1/").json()["record"]["figures"]["compared"]["value"] == 6
    assert model.calls == Verdict.objects.count() == 6


@pytest.fixture(scope="module")
def site(real_server):
    real_server.other_token = real_server.python(_OTHER_TEAM)
    return real_server


def prepare(site, name, mock, rows, team="bench", connection=None, repeats=1, **limits):
    """Returns a function that starts a calibration, and gives its address."""
    root = API.replace("bench", team)
    if not connection:
        site.post(f"/api/v1/teams/{team}/connections/", name=name, provider="vllm", url=mock.url("vllm"), **limits)
    site.post(root + "rubrics/", name=name, scale="pass-fail", paragraph="It is correct.")
    site.post(root + "sets/", name=name, rubric=name)
    mapping = {"id": "id", "fields": ["answer"], "raters": [{"name": "Ann", "label": "label"}]}
    site.post(root + "imports/", set=name, rows=[row | {"id": name + row["id"]} for row in rows], mapping=mapping)
    site.post(root + f"sets/{name}/versions/")
    method = {"basis": "holistic", "provider": "vllm", "model": MODEL, "fields": ["answer"], "repeats": repeats}
    site.post(root + "judges/", name=name, rubric=name, method=method, connection=connection or name)
    path = root + f"judges/{name}/calibrations/"
    return lambda: f"{path}{site.post(path + '?wait=0', set=name, set_version=1, preset='triage')['number']}/"


def test_a_killed_worker_loses_and_doubles_no_verdict(site):
    with MockModel(verdicts(as_people_did), delay=0.1) as mock:
        path = prepare(site, "killed", mock, labelled_rows(40, 40), repeats=2, concurrency=4)()
        eventually(
            lambda: any(
                "ran version" in each["sentence"] for each in site.get("/api/v1/teams/bench/events/")["results"]
            )
        )
        os.killpg(site.server.children["worker"], signal.SIGKILL)
        assert site.get(path)["record"] is None
        assert site.get(path + "?wait=60")["record"]["figures"]["agreement"]["count"] == 80
    rows = site.get(path + "rows/")["results"]
    assert Counter(call["repeat"] for row in rows for call in row["verdicts"]) == {0: 80, 1: 80}
    assert mock.calls < 2 * 160
    assert site.server.installation.command("verify").returncode == 0


def test_limits_hold_across_runs_and_processes(site):
    with MockModel(verdicts(as_people_did), delay=0.2) as mock:
        one = prepare(site, "one", mock, labelled_rows(5, 5), concurrency=3, calls_a_minute=600)
        two = prepare(site, "two", mock, labelled_rows(5, 5), connection="one")
        paths = one(), two()
        eventually(lambda: mock.calls)
        start = time.monotonic()
        assert all(site.get(path + "?wait=60")["record"] for path in paths)
    assert mock.calls == 20 and 1 < mock.most_at_once <= 3
    assert time.monotonic() - start > 1.8


def test_long_runs_in_every_slot_hold_up_no_other_team_and_can_be_cancelled(site):
    with MockModel(verdicts(as_people_did), delay=0.2) as slow, MockModel(verdicts(as_people_did)) as quick:
        long = [prepare(site, name, slow, labelled_rows(500, 500), concurrency=1) for name in ("long", "longer")]
        own, site.token = site.token, site.other_token
        short = prepare(site, "short", quick, labelled_rows(2, 2), team="other")
        site.token = own
        paths = [start() for start in long]
        eventually(lambda: all(site.get(path)["job"]["progress"] for path in paths))
        site.token = site.other_token
        assert site.get(short() + "?wait=60")["record"]
        site.token = own
        for path in paths:
            going = site.get(path)
            assert going["record"] is None
            assert site.post(f"jobs/{going['job']['id']}/cancel/")["state"] == "cancelled"

        def has_stopped():
            before = slow.calls
            time.sleep(0.6)
            return slow.calls == before

        eventually(has_stopped, 10)
