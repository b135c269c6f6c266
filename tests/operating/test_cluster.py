"""Two web servers, two workers and two schedulers on PostgreSQL and Redis, with no folder in common."""

import json
import os
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle

import pytest

from tests.mock_model import MockModel, verdicts
from tests.operating.places import Redis, direct, free_port, furnish, needs_postgres, succeed, wait_for_port
from tests.server import COMMAND, Installation, eventually, installation

pytestmark = [
    pytest.mark.postgres,
    needs_postgres,
    pytest.mark.slow,
]

ROWS = 300
PROJECT = "/api/v1/teams/acme/projects/app/"
CALIBRATION = {"set": "answers", "preset": "release-gate"}
REGISTER = """
from registry.teams.models import Membership
from tests.making import make_judge
owner = Membership.objects.get(team__slug="acme")
method = {"basis": "holistic", "provider": "compatible", "model": "mock", "fields": ("question", "answer")}
make_judge(owner, owner.team.projects.get().rubrics.get(), "Called", **method)
"""


class Machine:
    """One command, whose data folder doesn't exist."""

    def __init__(self, folder, variables, *arguments):
        self.home, self._log = folder / "home", folder / "log"
        folder.mkdir()
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*COMMAND, *arguments],
                env=Installation(self.home, variables).environment,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )

    @property
    def lines(self):
        return [json.loads(line) for line in self._log.read_text().split("\n")[:-1]]

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def machine(*arguments):
    started = Machine(*arguments)
    try:
        yield started
    finally:
        started.kill()
        print(arguments[2:], started._log.read_text()[-3000:])


def test_a_run_outlives_a_killed_worker_and_a_restarted_redis(tmp_path):
    import psycopg

    with ExitStack() as stack:
        first = stack.enter_context(installation())
        model = stack.enter_context(MockModel(verdicts(lambda prompt: "fail" if "7" in prompt else "pass"), delay=0.4))
        redis = stack.enter_context(Redis())
        furnish(first, model.url())
        first.python(REGISTER)
        token = succeed(first, "token", "--user", "owner@acme.example", "--team", "acme").strip()
        ports = [free_port(), free_port()]
        variables = dict(line.split("=") for line in succeed(first, "keys").split()) | {
            "DATABASE_URL": first.environment["DATABASE_URL"],
            "CELERY_BROKER_URL": redis.url,
            "JUDGE_REGISTRY_PUBLIC_URL": f"http://127.0.0.1:{ports[0]}",
            "JUDGE_REGISTRY_LEASE_SECONDS": "4",
            "JUDGE_REGISTRY_WEB_PROCESSES": "1",
            "JUDGE_REGISTRY_JOB_SLOTS": "2",
        }

        def start(name, *arguments):
            return stack.enter_context(machine(tmp_path / name, variables, *arguments))

        webs = [start(f"web-{port}", "web", "--port", str(port)) for port in ports]
        workers = [start(f"worker-{number}", "worker") for number in range(2)]
        schedulers = [start("scheduler-0", "scheduler")]
        client, turns = direct(), cycle(ports)
        client.headers["Authorization"] = f"Bearer {token}"
        database = stack.enter_context(psycopg.connect(variables["DATABASE_URL"], autocommit=True))

        def ask(path, body=None):
            reply = client.request("POST" if body else "GET", f"http://127.0.0.1:{next(turns)}{path}", json=body)
            assert reply.ok, reply.text
            return reply.json()

        def stored():
            called = "calibration_verdict JOIN calibration_run run ON run.id = run_id WHERE NOT imported"
            return database.execute(f"SELECT item_id, outcome FROM {called}").fetchall()

        def open_jobs():
            return database.execute("SELECT id FROM registry_job WHERE state IN ('waiting', 'running')").fetchall()

        for port in ports:
            wait_for_port(port)
        eventually(lambda: all("ready" in str(worker.lines) for worker in workers), 90)
        eventually(lambda: ask("/readyz")["status"] == "ok", 90)
        schedulers.append(start("scheduler-1", "scheduler"))

        ask(f"{PROJECT}judges/called/calibrations/?wait=0", CALIBRATION)
        eventually(stored, 60)
        ((job,),) = open_jobs()
        (busy,) = [worker for worker in workers if any(line.get("job") == job for line in worker.lines)]
        busy.kill()
        schedulers[0].kill()
        redis.__exit__()
        assert 0 < len(stored()) < ROWS

        readiness = ask("/readyz")
        assert (readiness["status"], readiness["broker"]) == ("degraded", "unreachable")
        began = time.monotonic()
        ask(f"{PROJECT}judges/grader/calibrations/?wait=0", CALIBRATION)
        assert time.monotonic() - began < 10
        assert len(open_jobs()) == 2
        redis.__enter__()

        eventually(lambda: not open_jobs(), 120)
        assert database.execute("SELECT DISTINCT state FROM registry_job").fetchall() == [("done",)]
        assert len(stored()) == len(dict(stored())) == ROWS
        assert len(set(dict(stored()).values())) == 1
        assert ROWS <= model.calls < ROWS * 1.5
        figures, again = (ask(f"{PROJECT}judges/called/calibrations/1/")["record"]["result"]["figures"] for _ in webs)
        assert figures == again
        agreeing = sum(("7" in str(row)) == (row >= 180) for row in range(ROWS))
        assert (figures["agreement"]["count"], figures["agreement"]["n"]) == (agreeing, ROWS)
        succeed(first, "verify")
        assert ask("/readyz")["broker"] == "ok"

        living = [each for each in (*webs, *workers, schedulers[1]) if each is not busy]
        client.close()
        for each in living:
            each.process.terminate()
        assert [each.process.wait(40) for each in living] == [0] * 4
        assert all(any(line.get("status") == 200 for line in web.lines) for web in webs)
        assert not any(each.home.exists() for each in (*webs, *workers, *schedulers))
