"""A set's whole life at 100,000 rows and at a million: time and memory may grow no faster than the rows."""

import json
import resource
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from bench.imports import MAPPING, ROWS, import_file, labelled_csv, start_set
from bench.measurement import Measurement, timed
from bench.server import PROJECT, Bench, bench_server

TIMES, FILES = 10, 4
MOST_GROWTH = 13
"""Ten times, and the third by which a ratio can differ from run to run."""

_JUDGED = MAPPING | {"slices": ["topic"], "judges": [{"name": "Grader", "verdict": "verdict"}]}
_PAGES = f"""
import json
from django.test import Client
from registry.teams.models import User
from tests.crawling import html_from, pages_from
browser = Client(SERVER_NAME="localhost")
browser.force_login(User.objects.get())
print(json.dumps(pages_from(html_from(browser), "{PROJECT}")))
"""


class Cost(NamedTuple):
    seconds: float
    """Of processor time, which a busy machine distorts less than the clock."""
    megabytes: float = 0


def _on_server(bench: Bench, work: Callable[[], object]) -> Cost:
    before = bench.cpu_seconds()
    megabytes = bench.peak_memory(work)
    return Cost(bench.cpu_seconds() - before, megabytes)


def _command(bench: Bench, *arguments: str) -> Cost:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = bench.server.installation.command(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return Cost(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def _job(bench: Bench, path: str, **data: object) -> None:
    bench.post(f"{path}?wait=0", **data)
    while (job := bench.get("jobs/")["results"][0])["state"] in ("waiting", "running"):
        bench.get(f"jobs/{job['id']}/?wait=60")
    assert job["state"] == "done", job


def _life(rows: int) -> tuple[dict[str, Cost], dict[str, float]]:
    """The cost of each job, and the seconds of each page."""

    def load() -> None:
        for seed in range(FILES):
            import_file(bench, labelled_csv(rows // FILES, seed, judged=True), _JUDGED)

    with bench_server() as bench:
        start_set(bench)
        folder = bench.server.installation.home
        jobs: dict[str, Callable[[], object]] = {
            "import": load,
            "freeze": partial(_job, bench, "sets/answers/versions/"),
            "calibrate": partial(
                _job, bench, "judges/grader/calibrations/", set="answers", set_version=1, preset="triage"
            ),
            "export a set": partial(bench.request, "GET", "sets/answers/export/csv/"),
            "export a record": partial(bench.request, "GET", "judges/grader/calibrations/1/rows/export/xlsx/"),
        }
        costs = {name: _on_server(bench, work) for name, work in jobs.items()}
        pages = {
            name: min(timed(partial(bench.request, "GET", address)) for _ in range(3))
            for name, address in json.loads(bench.python(_PAGES)).items()
        }
        commands = {
            "verify": ["verify"],
            "evidence": ["evidence", "bench", "-o", f"{folder}/bundle.zip"],
            "verify a bundle": ["verify", f"{folder}/bundle.zip"],
            "backup": ["backup", f"{folder}/backup.zip"],
        }
        return costs | {name: _command(bench, *arguments) for name, arguments in commands.items()}, pages


def run() -> Iterator[Measurement]:
    (usual, usual_pages), (large, large_pages) = _life(ROWS), _life(TIMES * ROWS)
    for name, cost in large.items():
        slower = cost.seconds / usual[name].seconds
        detail = f"{cost.seconds:.0f} s, {slower:.1f} x"
        if larger := cost.megabytes and cost.megabytes / usual[name].megabytes:
            detail += f"; {cost.megabytes:,.0f} MB, {larger:.1f} x"
        yield Measurement(f"scale, {name}", f"{detail} (at most {MOST_GROWTH})", max(slower, larger) <= MOST_GROWTH)
    growth = {name: seconds / usual_pages[name] for name, seconds in large_pages.items()}
    slowest = sorted(large_pages, key=lambda name: -large_pages[name])[:8]
    detail = ", ".join(f"{name} {large_pages[name]:.2f} s ({growth[name]:.1f} x)" for name in slowest)
    most = max(growth.values())
    yield Measurement(f"scale, {len(growth)} pages", f"at most {most:.1f} x; slowest: {detail}", most <= MOST_GROWTH)
