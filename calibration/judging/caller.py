"""Judging items at an endpoint: many at once, with retries, and with every attempt accounted for."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

import orjson

from calibration.judging.bases import Reading
from calibration.judging.endpoints import Endpoint
from calibration.judging.failures import NoVerdict, PauseRun, StopRun, TryAgain, failure_for
from calibration.judging.judge import Judge
from calibration.judging.prices import price
from calibration.judging.protocols import Reply, count_tokens, error_in, open_reply, request_body
from registry.judges.method import Method
from registry.judges.outcomes import NO_ANSWER, Answer, Outcome
from registry.rubrics.checks import Fields
lazy from calibration.judging.transport import Line

BeforeCall = Callable[[], Awaitable[object]]

MOST_ATTEMPTS = 5
FIRST_BACKOFF = 1.0
LONGEST_WAIT = 120.0
LONGEST_MESSAGE = 600
LONGEST_NAME = 200
CONTEXT_MARGIN = 4 / 3
"""Code and most languages take more tokens than the estimate, and a prompt that is cut goes unnoticed."""


@dataclass
class Result(Reading):
    """All that is known of one judgement. Tokens, cost and time are summed over its attempts."""

    request: dict[str, Any] = field(default_factory=dict)
    raw: str = ""
    """The model's text, or the server's whole reply where there is none."""
    served_model: str = ""
    request_id: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    """US dollars. None where it is unknown, and 0 only where no call was made or the provider says so."""
    seconds: float = 0.0
    attempts: int = 0


class Caller:
    """Use as `async with Caller(endpoint, concurrency)`. A judge whose criteria are all checks needs no endpoint."""

    def __init__(self, endpoint: Endpoint | None, concurrency: int = 8, attempts: int = MOST_ATTEMPTS) -> None:
        self._endpoint, self._attempts = endpoint, attempts
        self._slots = asyncio.Semaphore(concurrency)
        self._line: Line | None = None
        self._halt: PauseRun | StopRun | None = None
        self._halted = asyncio.Event()

    async def __aenter__(self) -> Self:
        if self._endpoint:
            self._line = Line(self._endpoint)
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._line:
            await self._line.close()

    async def judge(
        self, judge: Judge, fields: Fields, swapped: bool = False, before_call: BeforeCall | None = None
    ) -> Result:
        """Judge one item once. `before_call` is awaited before each attempt: the place for a rate limit or a cap.

        Raises only what `before_call` raises, `PauseRun` and `StopRun`. After either of the last two, calls under way
        finish, and every other one raises the same without being sent.
        """
        if missing := judge.missing_fields(name for name, value in fields.items() if value is not None):
            return Result(Answer(Outcome.ERROR), error=f"The item has no field “{missing[0]}”.", cost=0.0)
        if not judge.needs_call:
            return Result(**vars(judge.read("", fields)), input_tokens=0, output_tokens=0, cost=0.0)
        endpoint = self._endpoint
        if endpoint is None or endpoint.provider != judge.method.provider:
            raise StopRun(f"This judge needs a connection to the provider that it names, {judge.method.provider}.")
        # The slot is held while backing off, so that a struggling endpoint gets fewer calls, not more.
        async with self._slots:
            result = Result(NO_ANSWER, request=judge.request_for(fields, swapped))
            try:
                _require_fit(endpoint, result, judge.reply_tokens)
                reply = await self._ask(result, before_call)
                vars(result).update(vars(judge.read(reply.text, fields, swapped, reply.tokens)))
            except NoVerdict as failure:
                result.answer, result.error = Answer(failure.outcome), _plain(str(failure), endpoint)
        return result

    async def send(self, request: dict[str, Any], tolerated: Outcome | None = None) -> Result:
        """Send a request that is no judgement. Every failure but the `tolerated` one raises `StopRun`."""
        assert self._endpoint
        result = Result(NO_ANSWER, request=request)
        try:
            await self._ask(result)
        except (NoVerdict, PauseRun) as failure:
            if not (isinstance(failure, NoVerdict) and failure.outcome == tolerated):
                raise StopRun(_plain(str(failure), self._endpoint)) from None
        return result

    async def _ask(self, result: Result, before_call: BeforeCall | None = None) -> Reply:
        """Send `result.request` until a whole reply comes, noting each attempt in `result`."""
        assert self._endpoint
        last_chance_given = False
        while True:
            if before_call and not self._halt:
                await before_call()
            if self._halt:
                self._halted.set()
                raise type(self._halt)(*self._halt.args)
            try:
                return await self._attempt(result)
            except (PauseRun, StopRun) as halt:
                self._halt = type(halt)(_plain(str(halt), self._endpoint))
            except TryAgain as failure:
                message = _plain(str(failure), self._endpoint)
                if failure.wait is not None and failure.wait > LONGEST_WAIT:
                    self._halt = PauseRun(f"The provider asks for a wait of {failure.wait:,.0f} seconds. {message}")
                elif result.attempts >= self._attempts or (failure.once and last_chance_given):
                    tried = f"Gave up after {result.attempts} attempts. " if result.attempts > 1 else ""
                    raise NoVerdict(Outcome.ERROR, tried + message) from None
                else:
                    last_chance_given |= failure.once
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._halted.wait(), _backoff(result.attempts, failure.wait))

    async def _attempt(self, result: Result) -> Reply:
        assert self._endpoint and self._line, "Use the caller in an `async with` block."
        endpoint, started = self._endpoint, time.perf_counter()
        result.attempts += 1
        try:
            response = await self._line.post(result.request)
        finally:
            result.seconds += time.perf_counter() - started
        try:
            body = orjson.loads(response.content)
        except orjson.JSONDecodeError:
            body = response.content.decode(errors="replace")
        reply, headers = open_reply(endpoint.preset.protocol, body), response.headers
        reply.text = endpoint.redact_answer(reply.text)
        result.raw = reply.text or endpoint.redact(response.content.decode(errors="replace"))
        request_id = headers.get("x-request-id") or headers.get("request-id") or reply.id
        result.request_id, result.served_model = (_name(name, endpoint) for name in (request_id, reply.model))
        _add_usage(result, reply, endpoint.provider)
        if (error := error_in(body)) or response.status_code != 200:
            raise failure_for(response.status_code, error or body, headers, result.request)
        reply.require_whole(result.request.get(endpoint.preset.token_limit_name))
        if reply.usage and endpoint.context_limit and sum(reply.usage[:2]) > endpoint.context_limit:
            raise NoVerdict(Outcome.ERROR, _too_long(sum(reply.usage[:2]), endpoint.context_limit))
        return reply


def _backoff(attempts: int, asked: float | None) -> float:
    """Never sooner than asked, and spread out, so that calls which failed together don't return together."""
    if asked is not None:
        return asked * random.uniform(1, 1.25)
    return min(FIRST_BACKOFF * 2 ** (attempts - 1), LONGEST_WAIT) * random.uniform(0.5, 1)


def _too_long(needed: int, limit: int) -> str:
    return (
        f"The prompt and its reply need about {needed:,} tokens, and the connection's context holds {limit:,}. "
        "Raise the context size, at the server and on the connection."
    )


def _require_fit(endpoint: Endpoint, result: Result, reply_tokens: int) -> None:
    limit = endpoint.context_limit
    if limit and (needed := int(count_tokens(result.request) * CONTEXT_MARGIN) + reply_tokens) > limit:
        result.cost = 0.0
        raise NoVerdict(Outcome.ERROR, _too_long(needed, limit))


def _add_usage(result: Result, reply: Reply, provider: str) -> None:
    if (usage := reply.usage) is None:
        return
    result.input_tokens = (result.input_tokens or 0) + usage.input_tokens
    result.output_tokens = (result.output_tokens or 0) + usage.output_tokens
    cost = reply.cost if provider == "openrouter" else None
    if cost is None:
        # The served name comes first: an Azure deployment can be called anything.
        cost = price(result.served_model, provider, usage) or price(result.request["model"], provider, usage)
    if cost is not None:
        result.cost = (result.cost or 0.0) + cost


def _plain(message: str, endpoint: Endpoint) -> str:
    """Fit for a plain column, which holds no NUL. Cut after redacting, or half of a key could stay."""
    return endpoint.redact(message.replace("\0", ""))[:LONGEST_MESSAGE]


def _name(name: str, endpoint: Endpoint) -> str:
    return endpoint.redact_answer(name.replace("\0", ""))[:LONGEST_NAME]


async def complete(endpoint: Endpoint, model: str, system: str, prompt: str) -> str:
    """The model's text, from a call that is no judgement. Every failure raises `StopRun`, with its cause."""
    request = request_body(Method(provider=endpoint.provider, model=model), system, prompt)
    async with Caller(endpoint) as caller:
        return (await caller.send(request)).raw


async def try_connection(endpoint: Endpoint, model: str) -> str:
    """Make one small call and say what answered. Every failure raises `StopRun`, with its cause."""
    request = request_body(
        Method(provider=endpoint.provider, model=model, max_tokens=16), "", "Reply with the word OK."
    )
    async with Caller(endpoint, attempts=1) as caller:
        # A model that thinks or rambles past so small a limit has still answered.
        result = await caller.send(request, tolerated=Outcome.TRUNCATED)
    return f"{result.served_model or model} answered in {result.seconds:.1f} s."
