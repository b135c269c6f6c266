"""Calls a second through the API and a worker, with every verdict stored, against the bare SDK."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import openai

from bench.measurement import Measurement, timed
from bench.server import PROJECT, Bench, bench_server

CALLS, AT_ONCE, DELAY, ROUNDS = 15_000, 256, 0.2, 3
SHARE_OF_FLOOR, SLOWEST_PAGE = 0.7, 0.15
MODEL, KEY = "gpt-4o-mini", "bench-key-0123456789"
_CALIBRATIONS = "judges/judge/calibrations/"
_START = {"set": "rows", "set_version": 1, "preset": "triage", "cap": 1000}


@contextmanager
def mock_process() -> Iterator[str]:
    """The URL of a mock model in a process of its own, so that its work is not counted as ours."""
    command = [sys.executable, "-m", "tests.mock_model", "--delay", str(DELAY)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parent.parent) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def _item(number: int) -> dict[str, str]:
    return {"question": f"Where is refund {number}?", "answer": "It left on Monday and takes five days. " * 20}


async def _floor(url: str) -> float:
    """The bare SDK on aiohttp, sending the item alone and reading nothing."""
    async with openai.AsyncOpenAI(base_url=url, api_key=KEY, http_client=openai.DefaultAioHttpClient()) as client:

        async def work(numbers: Iterator[int]) -> None:
            for number in numbers:
                text = "\n".join(_item(number).values())
                await client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": text}])

        await work(iter([0]))
        numbers, start = iter(range(CALLS)), time.perf_counter()
        await asyncio.gather(*(work(numbers) for _ in range(AT_ONCE)))
        return CALLS / (time.perf_counter() - start)


def _prepare(bench: Bench, url: str) -> None:
    bench.python("from registry.teams.models import User; User.objects.update(is_superuser=True)")
    bench.post(
        "/api/v1/teams/bench/connections/", name="Mock", provider="openai", url=url, key=KEY, concurrency=AT_ONCE
    )
    criteria = [{"question": f"Is the answer {word}?"} for word in ("true", "whole", "kind")]
    bench.post("rubrics/", name="Good", scale="pass-fail", criteria=criteria)
    bench.post("sets/", name="Rows", rubric="good")
    bench.post("imports/", set="rows", rows=[_item(number) | {"human": "pass"} for number in range(CALLS)])
    bench.post("sets/rows/versions/")
    method = {"basis": "criteria", "provider": "openai", "model": MODEL, "fields": ["question", "answer"]}
    bench.post("judges/", name="Judge", rubric="good", method=method)


def _finish(bench: Bench, calibration: dict) -> None:
    while calibration["job"]["state"] in ("waiting", "running"):
        calibration = bench.get(f"{_CALIBRATIONS}{calibration['number']}/?wait=60")
    if not calibration["record"] or calibration["record"]["figures"]["compared"]["value"] != CALLS:
        raise RuntimeError(f"Verdicts are missing: {calibration['job']}")


def _product(bench: Bench) -> float:
    """From the request that starts a calibration to its finished record."""
    return CALLS / timed(lambda: _finish(bench, bench.post(_CALIBRATIONS + "?wait=0", **_START)))


def _pages_meanwhile(bench: Bench) -> float:
    started, times = bench.post(_CALIBRATIONS + "?wait=0", **_START), []
    for page in ["", "judges/judge/", "sets/rows/", "sets/rows/rows/"] * 25:
        times.append(timed(partial(bench.request, "GET", PROJECT + page)))
        time.sleep(0.1)
    _finish(bench, started)
    return quantiles(times, n=10)[-1]


def run() -> Iterator[Measurement]:
    with mock_process() as url, bench_server() as bench:
        _prepare(bench, url)
        # In turns, so that other work on the machine slows both alike.
        rounds = [(asyncio.run(_floor(url)), _product(bench)) for _ in range(ROUNDS)]
        floor, ours = map(median, zip(*rounds, strict=True))
        detail = (
            f"{ours:.0f} calls a second, {ours / floor:.0%} of the floor's {floor:.0f} (at least {SHARE_OF_FLOOR:.0%})"
        )
        yield Measurement("judge", detail, ours >= SHARE_OF_FLOOR * floor)
        slow = _pages_meanwhile(bench)
        yield Measurement(
            "judge, pages meanwhile", f"9 in 10 within {1000 * slow:.0f} ms (at most 150)", slow <= SLOWEST_PAGE
        )
