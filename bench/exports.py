"""100,000 labelled rows out through the API, against streaming the bare rows to CSV."""

import csv
import io
import random
from collections.abc import Iterator

from bench.measurement import Measurement, timed
from bench.server import Bench, bench_server

ROWS = 100_000
MOST_TIMES_FLOOR = 3
MOST_GROWTH_MB = 25
"""Flat memory: what four times the rows may add to the peak."""

_IMPORT = """
from bench.exports import table
from calibration.imports.choices import Choices
from calibration.imports.services import Destination, begin_import
from registry.jobs.services import wait_for
from registry.teams.models import Membership, Project
from tests.making import make_rubric, make_set
owner, project = Membership.objects.get(), Project.objects.get()
rubric = make_rubric(owner, project)
for name, start, count in (("small", {rows}, {rows} // 4), ("large", 0, {rows})):
    into = Destination(project, rubric, make_set(owner, rubric, name))
    wait_for(begin_import(owner, into, "rows.csv", [table(start, count)], Choices()).job, 200)
    assert into.set.entries.filter(votes=1).count() == count
"""
_FLOOR = """
import csv, os, time
from labelling.items.models import Item
start = time.perf_counter()
with open(os.devnull, "w", newline="") as file:
    csv.writer(file).writerows(Item.objects.values_list("key", "content")[:{rows}].iterator(2000))
print(time.perf_counter() - start)
"""


def table(start: int, count: int) -> bytes:
    """Rows of about 800 characters."""
    chance, file = random.Random(start), io.StringIO()
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 8))) for _ in range(2000)]
    writer = csv.writer(file)
    writer.writerow(["id", "question", "answer", "human"])
    for number in range(start, start + count):
        question, answer = (" ".join(chance.choices(words, k=length)) for length in (25, 105))
        writer.writerow([f"r{number}", f"{question}?", f"Well, {answer}.", chance.choice(["pass", "fail"])])
    return file.getvalue().encode()


def run() -> Iterator[Measurement]:
    with bench_server() as bench:
        bench.python(_IMPORT.format(rows=ROWS))
        for kind in ("csv", "jsonl", "xlsx"):
            _, small_growth = _export(bench, "small", kind, ROWS // 4)
            floor = float(bench.python(_FLOOR.format(rows=ROWS)))
            seconds, growth = _export(bench, "large", kind, ROWS)
            yield Measurement(
                f"export {kind}",
                f"{ROWS:,} rows in {seconds:.2f} s, {seconds / floor:.1f} x the floor of {floor:.2f} s "
                f"(at most {MOST_TIMES_FLOOR}); memory grew {growth:.0f} MB, and {small_growth:.0f} MB for a quarter",
                seconds <= MOST_TIMES_FLOOR * floor and growth - small_growth <= MOST_GROWTH_MB,
            )


def _export(bench: Bench, slug: str, kind: str, rows: int) -> tuple[float, float]:
    def download() -> None:
        response, body = bench.request("GET", f"sets/{slug}/export/{kind}/")
        assert int(response.getheader("X-Rows")) == rows and (kind == "xlsx" or body.count(b"\n") >= rows)

    # By process, since a worker may still hold what the import took, and would hide the web server's growth.
    bench.forget_peaks()
    before = bench.peaks()
    seconds = timed(download)
    return seconds, max(peak - before.get(pid, 0) for pid, peak in bench.peaks().items())
