"""One line of the benchmark's output."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Measurement(NamedTuple):
    name: str
    detail: str
    met: bool


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
