"""Saving a label and getting the next item, on the labelling page of a real server."""

import re
from collections.abc import Callable, Iterator
from statistics import median

from bench.measurement import Measurement, timed
from bench.server import PROJECT, Bench, bench_server

TARGET = 8
ROUNDS, REQUESTS = 10, 9
CASES = {
    "100 rows": "fill('{name}', 100)",
    "100,000 rows": "fill('{name}', 100_000)",
    "100,000 rows, 99% done": "fill('{name}', 100_000, done=99_000)",
    "100,000 rows, one rater 50,000 ahead": "fill('{name}', 100_000, ahead=50_000)",
}
_TASK = re.compile(rb'name="task" value="(\d+)"')


def _labeller(bench: Bench, name: str) -> Callable[[], None]:
    """What saves one label."""
    address = f"{PROJECT}label/?set={name}"
    page = [bench.request("GET", address)[1]]

    def save() -> None:
        (task,) = _TASK.findall(page.pop())
        page.append(
            bench.submit(address, task=int(task), value="fail", note="It gives the wrong date.", part="work")[1]
        )

    return save


def run() -> Iterator[Measurement]:
    with bench_server(DJANGO_SETTINGS_MODULE="bench.label_site") as bench:
        filling = "\n".join(call.format(name=f"set-{place}") for place, call in enumerate(CASES.values()))
        bench.python(f"from bench.label_data import fill\n{filling}")
        catching_up = timed(lambda: bench.request("GET", "/queue/"))
        labellers = [_labeller(bench, f"set-{place}") for place in range(len(CASES))]
        requests = [lambda: bench.submit("/floor/", value="fail"), *labellers]
        seconds: list[list[float]] = [[] for _ in requests]
        # In turns, so that a busy moment slows the floor and the product alike.
        for _ in range(ROUNDS):
            for request, taken in zip(requests, seconds, strict=True):
                taken += [timed(request) for _ in range(REQUESTS)]
    floor, *times = map(median, seconds)
    for case, time in zip(CASES, times, strict=True):
        detail = f"{1000 * time:.1f} ms, {time / floor:.1f} x the floor of {1000 * floor:.1f} ms (target {TARGET} x)"
        yield Measurement(f"label, {case}", detail, time <= TARGET * floor)
    yield Measurement(
        "label, the queue's first page after importing all four", f"{catching_up:.1f} s (no target)", True
    )
