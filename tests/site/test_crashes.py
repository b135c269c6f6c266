"""The whole server is killed in the middle of its work. Each piece is then whole or absent, and is finished later."""

from contextlib import ExitStack, closing, suppress

import orjson
import psutil
import pytest

from bench.server import Bench
from tests.mock_model import MockModel, verdicts
from tests.runs.making import MODEL, as_people_did, labelled_rows
from tests.server import eventually, installation

ROWS, JUDGED = 30_000, 200
_SIGN_IN_AGAIN = """
from registry.teams.models import Membership, User
from registry.teams.tokens import create_token
User.objects.update(is_superuser=True)
print(create_token(Membership.objects.get(), "again")[1], "none=")
"""
_COUNTS = """
from django.apps import apps
names = ["labelling.Item", "labelling.Label", "labelling.FrozenRow", "calibration.Verdict", "calibration.Record"]
print([apps.get_model(name).objects.count() for name in names])
"""


class Site:
    def __init__(self, place, stack):
        self.place, self.stack = place, stack
        self.api = stack.enter_context(closing(Bench(stack.enter_context(place.serve()))))

    def counts(self):
        return orjson.loads(self.place.python(_COUNTS))

    def crash_when(self, is_time):
        """Start again, wait for the job to end, and return the counts that the crash had left."""
        eventually(lambda: is_time(self.api.get("jobs/")["results"][0]), 60)
        for process in [psutil.Process(self.api.server.process.pid), *self.api.server.descendants]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.api.server.process.wait()
        left = self.counts()
        assert self.place.command("verify").returncode == 0
        self.api = self.stack.enter_context(
            closing(Bench(self.stack.enter_context(self.place.serve()), _SIGN_IN_AGAIN))
        )
        eventually(lambda: self.api.get("jobs/")["results"][0]["state"] == "done", 120)
        return left


@pytest.mark.slow
def test_a_crash_during_an_import_a_freeze_and_a_run():
    with installation() as place, ExitStack() as stack, MockModel(verdicts(as_people_did), delay=0.1) as model:
        site = Site(place, stack)
        site.api.post("rubrics/", name="Good", scale="pass-fail", paragraph="It is correct.")
        site.api.post("sets/", name="Rows", rubric="good")
        rows = [
            row | {"split": "development" if at < JUDGED else "held-out"}
            for at, row in enumerate(labelled_rows(ROWS, 0))
        ]
        mapping = {"id": "id", "fields": ["answer"], "split": "split", "raters": [{"name": "Ann", "label": "label"}]}

        site.api.post("imports/?wait=0", set="rows", rows=rows, mapping=mapping)
        assert site.crash_when(lambda job: job["progress"])[:2] in ([0, 0], [ROWS, ROWS])
        site.api.post("sets/rows/versions/?wait=0")
        assert site.crash_when(lambda job: job["state"] != "waiting")[2] in (0, ROWS)

        site.api.post(
            "/api/v1/teams/bench/connections/", name="Mock", provider="vllm", url=model.url("vllm"), concurrency=2
        )
        method = {"basis": "holistic", "provider": "vllm", "model": MODEL, "fields": ["answer"]}
        site.api.post("judges/", name="Grader", rubric="good", method=method)
        site.api.post("judges/grader/calibrations/?wait=0", set="rows", set_version=1, preset="triage")
        *_, stored, records = site.crash_when(lambda job: job["progress"] > JUDGED / 3)
        assert 0 < stored < JUDGED and records == 0

        assert site.counts() == [ROWS, ROWS, ROWS, JUDGED, 1]
        assert place.command("verify").returncode == 0
