"""What a piece of work costs, in counts that no clock and no busy machine can change."""

import cProfile
from functools import partial
from typing import NamedTuple

from django.db import connection
from django.test.utils import CaptureQueriesContext

_STEPS_PER_TICK = 10


class Cost(NamedTuple):
    steps: int
    """Of SQLite's virtual machine. Always 0 on PostgreSQL."""
    queries: int
    calls: int
    """Of Python functions."""


def cost_of(work):
    """Of `work()`. A first call also pays for imports and templates, so warm those up before comparing `calls`."""
    ticks, profile = [], cProfile.Profile()
    with CaptureQueriesContext(connection) as queries:
        # Unlike a lambda, this adds no calls.
        _on_tick(partial(ticks.append, None))
        try:
            profile.runcall(work)
        finally:
            _on_tick(None)
    return Cost(len(ticks) * _STEPS_PER_TICK, len(queries), sum(each.callcount for each in profile.getstats()))


def _on_tick(handler):
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(handler, _STEPS_PER_TICK)
