"""Keeping Python's own handling of memory from slowing work down."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def with_room_for_calls(function: Callable[P, R]) -> Callable[P, R]:
    """Python maps its stack 16 KB at a time, again for each call across a boundary: python/cpython#142183.

    A frame that asks for just over 256 KB gets 512 KB, and all the calls under it fit in the rest.
    """

    @wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> R:
        return function(*arguments, **options)

    call.__code__ = call.__code__.replace(co_stacksize=2**15)  # type: ignore[attr-defined]
    return call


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
