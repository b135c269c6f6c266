"""Production verdicts through a real server's API, 1,000 a request, beside `bulk_create` of the bare rows."""

import csv
import io
from collections.abc import Iterator
from statistics import median
from tempfile import NamedTemporaryFile

import orjson

from bench.imports import ROUNDS, labelled_csv
from bench.measurement import Measurement, timed
from bench.server import Bench, bench_server

BATCH, BATCHES = 1000, 30
MOST_TIMES_FLOOR = 3

# With an approval, each row is also checked against its scope.
_APPROVE = """
import pytest
from registry.teams.models import Membership, Project
from tests.database import run_jobs_at_once
from tests.production.making import approved_judge
run_jobs_at_once(pytest.MonkeyPatch())
approved_judge(Membership.objects.earliest("id"), Project.objects.get())
"""

_FLOOR = """
import statistics, time, orjson
from django.db import connection, models
class Bare(models.Model):
    key, question, answer, verdict, reasoning, at, trace_id = (models.TextField() for _ in range(7))
    class Meta:
        app_label = "bench"
with connection.schema_editor() as editor:
    editor.create_model(Bare)
times = []
for line in open({path!r}, "rb"):
    rows = orjson.loads(line)["rows"]
    start = time.perf_counter()
    Bare.objects.bulk_create(
        Bare(None, row["id"], *row["item"].values(), row["verdict"], row["reasoning"], row["time"], row["trace_id"])
        for row in rows
    )
    times.append(time.perf_counter() - start)
print(statistics.median(times))
"""


def _bodies() -> list[bytes]:
    rows = [
        {
            "id": row["id"],
            "item": {"question": row["question"], "answer": row["answer"]},
            "verdict": row["label"],
            "reasoning": row["answer"][:60],
            "time": f"2026-01-01T09:{number // 60 % 60:02}:{number % 60:02}Z",
            "trace_id": f"trace-{row['id']}",
        }
        for number, row in enumerate(csv.DictReader(io.StringIO(labelled_csv(BATCH * BATCHES).decode())))
    ]
    return [orjson.dumps({"rows": rows[start : start + BATCH]}) for start in range(0, len(rows), BATCH)]


def _send(bench: Bench, body: bytes) -> float:
    def send() -> None:
        _, reply = bench.request("POST", "judges/grader/production/rows/", body, "application/json")
        assert orjson.loads(reply)["stored"] == BATCH

    return timed(send)


def _round(bodies: list[bytes]) -> tuple[float, float]:
    with bench_server() as bench, NamedTemporaryFile() as file:
        bench.python(_APPROVE)
        seconds = median(_send(bench, body) for body in bodies)
        file.write(b"\n".join(bodies))
        file.flush()
        return seconds, float(bench.python(_FLOOR.format(path=file.name)))


def run() -> Iterator[Measurement]:
    bodies = _bodies()
    seconds, floor = map(min, zip(*(_round(bodies) for _ in range(ROUNDS)), strict=True))
    yield Measurement(
        f"ingest {BATCH:,} verdicts a request",
        f"{seconds * 1000:.0f} ms, {seconds / floor:.2f} x the floor of {floor * 1000:.0f} ms "
        f"(at most {MOST_TIMES_FLOOR})",
        seconds <= MOST_TIMES_FLOOR * floor,
    )
