"""Every page and list endpoint of the demo, before and after it grows to 200 judges and a million verdicts."""

import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import median

from bench.measurement import Measurement, timed
from bench.server import Bench
from tests.server import running_server

TIMES_THE_DEMO, SLOWEST, SLOWEST_GATE = 3, 0.15, 0.025
REQUESTS = 7
_SIGN_IN = "from bench.pages_data import sign_in; sign_in()"


def _survey(bench: Bench) -> dict[str, tuple[int, float]]:
    """By address, its queries and its seconds."""
    queries = json.loads(bench.python("from bench.pages_data import count_queries; count_queries()"))
    return {
        address: (count, median(timed(partial(bench.request, "GET", address)) for _ in range(REQUESTS)))
        for address, count in queries.items()
    }


def run() -> Iterator[Measurement]:
    with running_server("--demo") as server, closing(Bench(server, _SIGN_IN)) as bench:
        before = _survey(bench)
        bench.python("from bench.pages_data import grow; grow()")
        after = _survey(bench)
    short = 0
    for address, (queries, seconds) in sorted(after.items(), key=lambda each: -each[1][1]):
        had, floor = before[address]
        most = SLOWEST_GATE if "/gate/" in address and "refund-status" in address else SLOWEST
        if seconds > min(most, TIMES_THE_DEMO * floor) or queries > had or most == SLOWEST_GATE:
            met = seconds <= min(most, TIMES_THE_DEMO * floor) and queries <= had
            short += not met
            detail = f"{1000 * seconds:.0f} ms, {seconds / floor:.1f} x the demo's; {queries} queries, from {had}"
            yield Measurement(f"pages, {address}", detail, met)
    times = [seconds for _, seconds in after.values()]
    detail = f"{len(after) - short} of {len(after)} within all targets; median {1000 * median(times):.0f} ms"
    yield Measurement("pages", f"{detail}, slowest {1000 * max(times):.0f} ms", not short)
