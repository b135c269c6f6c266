"""100,000 labelled rows from CSV, through a real server's API, beside `bulk_create` of the bare rows."""

import csv
import io
import random
from collections.abc import Iterator
from tempfile import NamedTemporaryFile

import orjson

from bench.measurement import Measurement, timed
from bench.server import Bench, bench_server, multipart

ROWS = 100_000
ROUNDS = 3
MOST_TIMES_FLOOR = 2.5
MOST_MEGABYTES = 400
NOISE = 1.1
"""Two equal runs differ by about this much."""

MAPPING = {"id": "id", "fields": ["question", "answer"], "raters": [{"name": "Ann", "label": "label"}]}

_FLOOR = """
import csv, time
from django.db import connection, models
class Bare(models.Model):
    key, question, answer, label = (models.TextField() for _ in range(4))
    class Meta:
        app_label = "bench"
with connection.schema_editor() as editor:
    editor.create_model(Bare)
start = time.perf_counter()
with open({path!r}, newline="", encoding="utf-8") as file:
    rows = csv.reader(file)
    next(rows)
    Bare.objects.bulk_create([Bare(None, *row) for row in rows])
print(time.perf_counter() - start)
"""


def labelled_csv(count: int = ROWS, seed: int = 0, judged: bool = False) -> bytes:
    """Rows of about 800 characters, with ids in no order. If `judged`, with a topic and a verdict, 1 in 10 a guess."""
    draw, file = random.Random(seed), io.StringIO()
    words = [draw.randbytes(draw.randint(1, 4)).hex() for _ in range(5000)] + ["café,", '"so"'] * 20
    text = " ".join(draw.choices(words, k=200_000))
    writer = csv.writer(file)
    writer.writerow(["id", "question", "answer", "label", *["topic", "verdict"] * judged])
    for number in draw.sample(range(count), count):
        at = draw.randrange(len(text) - 800)
        label = draw.choice(["pass", "fail"])
        more = [f"topic {at % 20}", label if number % 10 else draw.choice(["pass", "fail"])] if judged else []
        writer.writerow([f"{seed}-{number}", text[at : at + 150], text[at + 150 : at + 780], label, *more])
    return file.getvalue().encode()


def start_set(bench: Bench, name: str = "answers") -> None:
    bench.post("rubrics/", name=name, scale="pass-fail", paragraph="The answer is correct.")
    bench.post("sets/", name=name, rubric=name)


def import_file(bench: Bench, data: bytes, mapping: dict = MAPPING, into: str = "answers") -> tuple[float, dict]:
    """The seconds from the first byte sent until the rows are stored, and the import's counts."""
    body = multipart("file", "rows.csv", data, set=into, mapping=orjson.dumps(mapping).decode())
    reply = {}

    def send() -> None:
        reply.update(orjson.loads(bench.request("POST", "imports/?wait=60", *body)[1]))
        while reply["job"]["state"] in ("waiting", "running"):
            reply.update(bench.get(f"imports/{reply['id']}/?wait=60"))

    seconds = timed(send)
    assert reply["step"] == "done", reply
    return seconds, reply["preview"]["counts"]


def _floor(bench: Bench, data: bytes) -> float:
    with NamedTemporaryFile(suffix=".csv") as file:
        file.write(data)
        file.flush()
        return float(bench.python(_FLOOR.format(path=file.name)))


def _round(data: bytes, more_data: bytes) -> tuple[float, float, float, float]:
    with bench_server() as bench:
        start_set(bench)
        imports: list[tuple[float, dict]] = []
        peak = bench.peak_memory(lambda: imports.extend(import_file(bench, each) for each in (data, more_data)))
        (first, counts), (second, more) = imports
        assert counts["new_entries"] == counts["labels"] == more["new_entries"] == more["labels"] == ROWS
        return first, second, _floor(bench, data), peak


def run() -> Iterator[Measurement]:
    files = labelled_csv(), labelled_csv(seed=1)
    *times, peaks = zip(*(_round(*files) for _ in range(ROUNDS)), strict=True)
    (first, second, floor), memory = map(min, times), max(peaks)
    yield Measurement(
        f"import {ROWS:,} rows",
        f"{first:.2f} s, {first / floor:.2f} x the floor of {floor:.2f} s (at most {MOST_TIMES_FLOOR})",
        first <= MOST_TIMES_FLOOR * floor,
    )
    yield Measurement(
        f"import into a set of {ROWS:,}",
        f"{second:.2f} s, {second / first:.2f} x the time into an empty set (at most {NOISE}, for noise)",
        second <= NOISE * first,
    )
    yield Measurement(
        "import, peak memory",
        f"{memory:.0f} MB in the largest process (under {MOST_MEGABYTES})",
        memory < MOST_MEGABYTES,
    )
