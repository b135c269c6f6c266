"""Fifty people label, flag and browse for five minutes, during a judge's run and a 100,000-row import."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from random import Random
from statistics import quantiles

from bench.imports import ROWS, import_file, labelled_csv, start_set
from bench.judging import MODEL, mock_process
from bench.measurement import Measurement, timed
from bench.server import PROJECT, Bench, bench_server

PEOPLE, SECONDS, PAUSE = 50, 300, 2.0
JUDGED, TO_LABEL = 5000, 10_000
_PAGES = ("", "sets/", "sets/to-label/", "judges/live/", "judges/live/production/flags/", "history/", "production/")
_JOIN = f"""
from bench.label_data import fill
from django.test import Client
from registry.teams.joining import accept_invitation, invite, new_user
from registry.teams.models import Membership, User
from registry.teams.tokens import create_token
User.objects.update(is_superuser=True)
owner = Membership.objects.get()
fill("to-label", {TO_LABEL})
for number in range({PEOPLE}):
    invitation, _ = invite(owner, f"{{number}}@bench.example", "maintainer")
    member, browser = accept_invitation(invitation, new_user(invitation.email, str(number))), Client()
    browser.force_login(member.user)
    print(create_token(member, "load")[1], *(f"{{name}}={{each.value}}" for name, each in browser.cookies.items()))
"""
_STORED = """
import json
from django.apps import apps
names = {"flags": "calibration.Flag", "items": "labelling.Item"}
stored = {name: apps.get_model(model).objects.count() for name, model in names.items()}
stored["labels"] = apps.get_model("labelling.Label").objects.exclude(rater__user=None).count()
stored["verdicts"] = apps.get_model("calibration.Verdict").objects.count()
print(json.dumps(stored))
"""


class _Person:
    def __init__(self, bench: Bench, number: int, keys: str) -> None:
        self.client, self.number, self.random = Bench(bench.server, keys=keys), number, Random(number)
        self.done: Counter[str] = Counter()
        self.seconds: list[float] = []
        self.faults: list[str] = []
        self._cases = count()

    def work(self, until: float) -> _Person:
        with closing(self.client):
            while time.monotonic() < until:
                time.sleep(self.random.uniform(0, 2 * PAUSE))
                try:
                    self.seconds.append(timed(self.random.choice([self._label, self._flag, self._browse])))
                except (RuntimeError, OSError) as fault:
                    self.faults.append(str(fault)[:200])
        return self

    def _label(self) -> None:
        task = self.client.post("tasks/next/", set="to-label")["next"]
        self.client.post(f"tasks/{task['id']}/label/", value="pass", note="It is right.", set="to-label")
        self.done["labels"] += 1

    def _flag(self) -> None:
        item = {"answer": f"Case {next(self._cases)} of person {self.number}"}
        self.client.post("judges/live/production/flags/", item=item, verdict="pass", label="fail", why="It is wrong.")
        self.done["flags"] += 1

    def _browse(self) -> None:
        self.client.request("GET", PROJECT + self.random.choice(_PAGES))


def _start_run(bench: Bench, url: str) -> None:
    start_set(bench, "judged")
    import_file(bench, labelled_csv(JUDGED, seed=1), into="judged")
    bench.post("sets/judged/versions/")
    bench.post("/api/v1/teams/bench/connections/", name="Mock", provider="vllm", url=url, concurrency=5)
    method = {"basis": "holistic", "provider": "vllm", "model": MODEL, "fields": ["answer"]}
    bench.post("judges/", name="live", rubric="judged", method=method)
    bench.post("judges/live/calibrations/?wait=0", set="judged", set_version=1, preset="triage")


def run() -> Iterator[Measurement]:
    with mock_process() as url, bench_server() as bench, ThreadPoolExecutor(PEOPLE) as pool:
        people = [_Person(bench, *each) for each in enumerate(bench.python(_JOIN).splitlines())]
        large = labelled_csv()
        start_set(bench)
        _start_run(bench, url)
        working = [pool.submit(person.work, time.monotonic() + SECONDS) for person in people]
        time.sleep(SECONDS / 10)
        import_file(bench, large)
        done = sum((each.result().done for each in working), Counter(items=ROWS + JUDGED + TO_LABEL, verdicts=JUDGED))
        while bench.get("judges/live/calibrations/1/?wait=60")["job"]["state"] in ("waiting", "running"):
            pass
        stored, whole = json.loads(bench.python(_STORED)), bench.server.installation.command("verify").returncode == 0
    faults, seconds = [fault for each in people for fault in each.faults], [s for each in people for s in each.seconds]
    pace = f"9 in 10 within {quantiles(seconds, n=10)[-1]:.2f} s, the slowest in {max(seconds):.1f} s"
    yield Measurement("load, errors", f"{len(faults)} in {len(seconds):,} actions {faults[:3]}; {pace}", not faults)
    yield Measurement("load, stored", f"{stored} of {dict(done)}; verified: {whole}", whole and stored == dict(done))
