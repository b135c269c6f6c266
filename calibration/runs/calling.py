"""The calls of one turn. They run in a thread of their own, since the database can't be used from an event loop."""

import asyncio
import threading
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from calibration.judging.caller import Caller, Result
from calibration.judging.failures import PauseRun, StopRun
from calibration.judging.judge import Judge
from calibration.runs.models import SWAPPED
from calibration.runs.turns import Turn
from calibration.runs.verdicts import Call
from registry.judges.outcomes import Outcome
from registry.rubrics.checks import Fields

TRIAL_ERRORS, MOST_ERRORS_IN_A_ROW = 3, 100
_POLL_SECONDS = 0.02


class Ask(NamedTuple):
    call: Call
    attempt: int
    fields: Fields


class Budget:
    """US dollars. Calls under way count at the mean price, so that many at once don't overshoot the cap."""

    def __init__(self, cap: float | None, spent: float = 0, priced_calls: int = 0) -> None:
        self.cap, self.spent, self.priced_calls, self.unknown = cap, spent, priced_calls, False

    def add(self, result: Result) -> None:
        if result.cost is not None:
            self.spent, self.priced_calls = self.spent + result.cost, self.priced_calls + bool(result.attempts)
        self.unknown |= result.cost is None and result.answer.outcome == Outcome.JUDGED

    def check(self, under_way: int) -> None:
        if self.cap is None:
            return
        if self.unknown:
            raise PauseRun("The cost of these calls is unknown, so a spending cap can't be kept. Resume without one.")
        if self.spent + (under_way + 1) * self.spent / max(self.priced_calls, 1) > self.cap:
            raise PauseRun(f"The run has reached its spending cap of ${self.cap:,.2f}. Resume it with a higher one.")


class Calling(threading.Thread):
    """Put asks in `todo`, take `done`, and set `no_more` after the last. `halt` then holds why it ended early."""

    def __init__(self, judge: Judge, turn: Turn, budget: Budget, proven: bool) -> None:
        super().__init__(daemon=True)
        self.judge, self.turn, self.budget = judge, turn, budget
        self.todo: deque[Ask] = deque()
        self.done: deque[tuple[Ask, Result]] = deque()
        self.no_more = self.winding_down = self.abandoned = False
        self.halt: Exception | None = None
        self.proven = proven or not judge.needs_call
        """Whether the endpoint has ever replied in this run. Until then calls go one at a time."""
        self.last_error = ""
        self._errors_in_a_row = self._under_way = 0

    def run(self) -> None:
        try:
            asyncio.run(self._call_all())
        except Exception as error:
            self.halt = error

    async def _call_all(self) -> None:
        async with Caller(self.turn.endpoint, self.turn.concurrency) as caller:
            work = asyncio.ensure_future(self._trial_then_all(caller))
            while not work.done():
                await asyncio.wait([work], timeout=0.1)
                if self.abandoned:
                    work.cancel()
            with suppress(asyncio.CancelledError):
                work.result()

    async def _trial_then_all(self, caller: Caller) -> None:
        while not self.proven and await self._call_next(caller):
            pass

        async def work() -> None:
            while await self._call_next(caller):
                pass

        await asyncio.gather(*(work() for _ in range(self.turn.concurrency)))

    async def _call_next(self, caller: Caller) -> bool:
        # A call booked far ahead would keep the turn from ending.
        while not (self.winding_down or self.halt) and (
            self.turn.booked_ahead() > 1 if self.todo else not self.no_more
        ):
            await asyncio.sleep(_POLL_SECONDS)
        if self.winding_down or self.halt or not self.todo:
            return False
        ask = self.todo.popleft()
        try:
            self.budget.check(self._under_way)
            self._under_way += 1
            result = await caller.judge(self.judge, ask.fields, ask.call.variant.endswith(SWAPPED), self._keep_rate)
        except (PauseRun, StopRun) as halt:
            self.halt = self.halt or halt
            return False
        self._under_way -= 1
        self.budget.add(result)
        self.done.append((ask, result))
        self._watch_errors(result)
        return True

    async def _keep_rate(self) -> None:
        if wait := self.turn.wait_before_call():
            await asyncio.sleep(wait)

    def _watch_errors(self, result: Result) -> None:
        if result.answer.outcome != Outcome.ERROR:
            self.proven, self._errors_in_a_row = True, 0
            return
        self.last_error = result.error
        self._errors_in_a_row += bool(result.attempts)
        if self._errors_in_a_row >= (MOST_ERRORS_IN_A_ROW if self.proven else TRIAL_ERRORS):
            self.halt = self.halt or PauseRun(f"{self._errors_in_a_row} calls in a row failed. {result.error}")
