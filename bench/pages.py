"""Every page and list endpoint of the demo, beside a demo that has grown to 200 judges and a million verdicts."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from statistics import median
from typing import NamedTuple

from bench.measurement import Measurement, timed
from bench.server import Bench
from tests.server import running_server

TIMES_THE_DEMO, SLOWEST, SLOWEST_GATE = 3, 0.15, 0.025
REQUESTS, MOST_GROWN = 15, 5
_SIGN_IN = "from bench.pages_data import sign_in; sign_in()"


def _queries(bench: Bench) -> dict[str, int]:
    return json.loads(bench.python("from bench.pages_data import count_queries; count_queries()"))


def _in_turns(asks: list[Callable[[], object]]) -> list[float]:
    """The median of each. They take turns, since a machine's speed drifts more than they differ."""
    return [median(times) for times in zip(*([timed(ask) for ask in asks] for _ in range(REQUESTS)), strict=True)]


class Page(NamedTuple):
    address: str
    seconds: float
    queries: int
    demo_seconds: float
    demo_queries: int

    @property
    def is_gate(self) -> bool:
        return "/gate/" in self.address and "refund-status" in self.address

    @property
    def times_the_demo(self) -> float:
        return self.seconds / self.demo_seconds

    @property
    def met(self) -> bool:
        quick = self.seconds <= (SLOWEST_GATE if self.is_gate else SLOWEST)
        return quick and self.times_the_demo <= TIMES_THE_DEMO and self.queries <= self.demo_queries

    def measurement(self) -> Measurement:
        time = f"{1000 * self.seconds:.0f} ms, {self.times_the_demo:.1f} x the demo's"
        return Measurement(
            f"pages, {self.address}", f"{time}; {self.queries} queries, from {self.demo_queries}", self.met
        )


def _survey(demo: Bench, large: Bench) -> Iterator[Page]:
    demo.python("from bench.pages_data import find_addresses; find_addresses()")
    large.python("from bench.pages_data import find_addresses, grow; find_addresses(); grow()")
    had = _queries(demo)
    for address, queries in _queries(large).items():
        seconds, demo_seconds = _in_turns([partial(each.request, "GET", address) for each in (large, demo)])
        yield Page(address, seconds, queries, demo_seconds, had[address])


def run() -> Iterator[Measurement]:
    with ExitStack() as stack:
        servers = [stack.enter_context(running_server("--demo")) for _ in range(2)]
        demo, large = (stack.enter_context(closing(Bench(server, _SIGN_IN))) for server in servers)
        pages = sorted(_survey(demo, large), key=lambda each: -each.times_the_demo)
    yield from (each.measurement() for each in pages if each.is_gate or not each.met or each in pages[:MOST_GROWN])
    met, times = sum(each.met for each in pages), [each.seconds for each in pages]
    detail = f"{met} of {len(pages)} within all targets; median {1000 * median(times):.0f} ms"
    yield Measurement("pages", f"{detail}, slowest {1000 * max(times):.0f} ms", met == len(pages))
