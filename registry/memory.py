"""Keeping Python's own handling of memory from slowing work down."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """For a job that holds many rows and makes no cycles, where Python would search them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def with_rare_cycle_collection() -> Iterator[None]:
    """For work that does make cycles, but whose many objects would be searched all the time: a quarter of a start."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
