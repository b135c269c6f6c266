"""What is done by the clock: a thread of `serve`, or the `scheduler` command."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

from calibration.site.serving import pulse
from registry.jobs.services import sweep
from registry.subjects import parts

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1
_LOCK = 0x4A52_0001


@contextmanager
def scheduling() -> Iterator[None]:
    stopped = threading.Event()
    threading.Thread(target=Scheduler().run_until, args=[stopped], daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


class Scheduler:
    def __init__(self) -> None:
        self._failing: set[Callable[[], object]] = set()
        self._next_pulse = 0.0

    def run_until(self, stopped: threading.Event) -> None:
        chores = [sweep, *(chore for jobs in parts("jobs") for chore in getattr(jobs, "CHORES", ())), self._pulse]
        while not stopped.is_set():
            if self._attempt(_leads):
                for chore in chores:
                    self._attempt(chore)
            stopped.wait(_TICK_SECONDS)

    def _attempt(self, chore: Callable[[], object]) -> object:
        """One chore's failure holds up no other, and is logged once."""
        try:
            result = chore()
        except Exception:
            if chore not in self._failing:
                logger.exception("A scheduled chore failed. It is tried again until it works.")
            self._failing.add(chore)
            connection.close_if_unusable_or_obsolete()
            return None
        self._failing.discard(chore)
        return result

    def _pulse(self) -> None:
        if not settings.WORKERS_ARE_LOCAL and time.monotonic() >= self._next_pulse:
            pulse.leave_pulse("scheduler")
            pulse.leave_pulse.delay("workers")
            self._next_pulse = time.monotonic() + pulse.EVERY_SECONDS


def _leads() -> bool:
    """Of several schedulers one works, and another takes over when its connection ends."""
    if connection.vendor != "postgresql":
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [_LOCK])
        return cursor.fetchone()[0]
