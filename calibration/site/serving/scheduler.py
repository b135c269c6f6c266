"""What is done by the clock. It is a thread of `serve`, since it only ever sends jobs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from registry.jobs.services import sweep
from registry.subjects import parts

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1


@contextmanager
def scheduling() -> Iterator[None]:
    stopped = threading.Event()
    threading.Thread(target=_tick, args=[stopped], daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _tick(stopped: threading.Event) -> None:
    failing = False
    while not stopped.is_set():
        try:
            sweep()
            for chore in (chore for jobs in parts("jobs") for chore in getattr(jobs, "CHORES", ())):
                chore()
            failing = False
        except Exception:
            if not failing:
                logger.exception("A scheduled chore failed. It is tried again every second.")
            failing = True
            connection.close()
        stopped.wait(_TICK_SECONDS)
