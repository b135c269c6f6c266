"""Calls a second through the judging engine, with no storage, against the bare SDK."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import openai

from bench.measurement import Measurement
from calibration.judging.caller import Caller
from calibration.judging.endpoints import Endpoint
from calibration.judging.judge import Judge
from registry.judges.method import Method
from registry.rubrics.scales import PASS, Scale
from registry.rubrics.wording import Criterion, Wording

CALLS, AT_ONCE, DELAY = 5120, 256, 0.2
ROUNDS = 3
SHARE_OF_FLOOR = 0.85
"""Higher than a whole run's target, to leave room for storing the verdicts."""
MODEL, KEY = "gpt-4o-mini", "bench-key-0123456789"


class Pace(NamedTuple):
    calls_a_second: float
    cpu_ms_a_call: float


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


async def _pace(call: Callable[[int], Awaitable[None]]) -> Pace:
    async def work(numbers: Iterator[int]) -> None:
        for number in numbers:
            await call(number)

    await call(0)  # Late imports are no part of the pace.
    numbers, start, cpu = iter(range(CALLS)), time.perf_counter(), time.process_time()
    await asyncio.gather(*(work(numbers) for _ in range(AT_ONCE)))
    return Pace(CALLS / (time.perf_counter() - start), (time.process_time() - cpu) / CALLS * 1000)


async def floor(url: str) -> Pace:
    """The bare SDK on aiohttp, sending the item alone and reading nothing."""
    async with openai.AsyncOpenAI(base_url=url, api_key=KEY, http_client=openai.DefaultAioHttpClient()) as client:

        async def call(number: int) -> None:
            text = "\n".join(_item(number).values())
            await client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": text}])

        return await _pace(call)


async def _engine(url: str) -> Pace:
    wording = Wording(criteria=tuple(Criterion(key, f"Is the answer {key}?") for key in ("true", "whole", "kind")))
    method = Method(basis="criteria", provider="openai", model=MODEL, fields=("question", "answer"))
    judge = Judge(Scale.parse("pass-fail"), wording, method)
    async with Caller(Endpoint("openai", url, KEY, allow_private=True), AT_ONCE) as caller:

        async def call(number: int) -> None:
            result = await caller.judge(judge, _item(number))
            assert result.answer.value == PASS, result.error

        return await _pace(call)


def run() -> Iterator[Measurement]:
    sides: tuple[Callable[[str], Coroutine[Any, Any, Pace]], ...] = (floor, _engine)
    with mock_process() as url:
        # In turns, so that other work on the machine slows both alike.
        rounds = [[asyncio.run(side(url)) for side in sides] for _ in range(ROUNDS)]
    bare, engine = (Pace(*map(median, zip(*paces, strict=True))) for paces in zip(*rounds, strict=True))
    share = engine.calls_a_second / bare.calls_a_second
    detail = (
        f"{engine.calls_a_second:.0f} a second at {engine.cpu_ms_a_call:.2f} ms of CPU each; "
        f"floor {bare.calls_a_second:.0f} at {bare.cpu_ms_a_call:.2f} ms; {share:.0%} of it"
    )
    yield Measurement("calls", detail, share >= SHARE_OF_FLOOR)
