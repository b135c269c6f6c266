"""`verify` on 100,000 events and their evidence, start-up included, against reading and hashing the same rows."""

import os
import subprocess
import time
from collections.abc import Iterator
from typing import Any

from bench.measurement import Measurement
from tests.server import COMMAND, installation

EVENTS = 100_000
MOST_TIMES_FLOOR = 5
MOST_GROWTH_MB = 25
"""Flat memory: what four times the events may add to the peak."""

_DATA = "from bench import verify_data as data; "
_START = """
from registry.teams.services import create_project
from tests.making import make_rubric
from tests.people import start_team
owner = start_team("Bench")
data.start(owner, make_rubric(owner, create_project(owner, "App")))
"""


def run() -> Iterator[Measurement]:
    with installation() as place:
        place.command("migrate").check_returncode()
        bundle = str(place.home / "bench.zip")
        steps = {"database": ["verify"], "export": ["evidence", "bench", "-o", bundle], "bundle": ["verify", bundle]}
        place.python(f"{_DATA}{_START}data.lengthen({EVENTS // 4})")
        quarter = {name: _run(place, arguments) for name, arguments in steps.items()}
        floor, least = map(float, place.python(f"{_DATA}data.lengthen({EVENTS}); print(*data.floor())").split())
        for name, arguments in steps.items():
            seconds, processor, peak = _run(place, arguments)
            timely = name == "export" or seconds <= MOST_TIMES_FLOOR * floor
            yield Measurement(
                f"verify {name}",
                f"{EVENTS:,} events in {seconds:.2f} s, {seconds / floor:.1f} x the floor of {floor:.2f} s "
                f"({'no target' if name == 'export' else f'at most {MOST_TIMES_FLOOR}'}), "
                f"and {processor / least:.1f} x by CPU time; "
                f"{peak:.0f} MB, and {quarter[name][2]:.0f} MB for a quarter",
                timely and peak - quarter[name][2] <= MOST_GROWTH_MB,
            )


def _run(place: Any, arguments: list[str]) -> tuple[float, float, float]:
    """Seconds, seconds of CPU, and the peak memory in MB."""
    started = time.perf_counter()
    with subprocess.Popen([*COMMAND, *arguments], env=place.environment, stdout=subprocess.PIPE) as process:
        said = process.stdout and process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, said
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
