"""Making a run's outstanding calls and storing their verdicts. It can be killed at any point, and started again."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import orjson
from django.db.models import Count, Sum

from calibration.judging.caller import Result
from calibration.judging.failures import PauseRun, StopRun
from calibration.judging.judge import Judge
from calibration.runs.calling import Ask, Budget, Calling
from calibration.runs.models import ORDINARY, SWAPPED, Run, Verdict, answer_columns
from calibration.runs.turns import Turn, TurnOver, taking_turn
from calibration.runs.verdicts import Call, last_attempts
from labelling.items.models import Item
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import record
from registry.jobs.worker import Lease
from registry.judges.models import JudgeVersion
from registry.judges.outcomes import Outcome
from registry.rubrics.scales import Kind

Alter = Callable[[Call, dict[str, Any]], Mapping[str, Any]]

_READ_AHEAD = 1000
_TICK_SECONDS, _REPORT_SECONDS, _STORE_SECONDS = 0.05, 0.5, 2.0
_USAGE = ("served_model", "input_tokens", "output_tokens", "cost", "seconds", "invented_quotes")
_TEXTS = ("reasoning", "quote", "criteria", "error", "raw", "request_id")


def engine_of(version: JudgeVersion) -> Judge:
    return Judge(version.scale, version.rubric_version.wording, version.method)


def orders_of(version: JudgeVersion) -> tuple[str, ...]:
    return (ORDINARY, SWAPPED) if version.scale.kind == Kind.PAIRWISE else (ORDINARY,)


def calls_for(version: JudgeVersion, item_ids: Sequence[int]) -> list[Call]:
    repeats, orders = range(version.method.repeats), orders_of(version)
    return [Call(item, order, repeat) for item in item_ids for order in orders for repeat in repeats]


def make_calls(lease: Lease, run: Run, calls: Sequence[Call], alter: Alter | None = None) -> None:
    """Return once every call has a verdict. `alter` changes an item's fields for a variant.

    The job is given a `connection`, a `cap`, and `retry_before`: errors with an id up to it are tried again.
    """
    given = lease.job.given
    with taking_turn(lease) as turn:
        stored = last_attempts(run.verdicts.all(), list({call.item: None for call in calls}))
        todo = [
            (call, last.number + 1 if last else 1)
            for call in calls
            if not (last := stored.get(call))
            or (last.answer.outcome == Outcome.ERROR and last.id <= given.get("retry_before", 0))
        ]
        if not todo:
            return
        _check_connection(turn, run)
        spending = run.verdicts.filter(cost__gt=0).aggregate(spent=Sum("cost", default=0), priced_calls=Count("id"))
        proven = any(attempt.answer.outcome != Outcome.ERROR for attempt in stored.values())
        calling = Calling(engine_of(run.judge_version), turn, Budget(given.get("cap"), **spending), proven)
        calling.start()
        try:
            left = len(todo) - _attend(turn, run, calling, _asks(todo, alter), len(calls) - len(todo))
        finally:
            calling.abandoned = True
            calling.join()
        if isinstance(calling.halt, PauseRun | StopRun) and left:
            raise Refused(str(calling.halt))
        if calling.halt and left:
            raise calling.halt
        if left:
            raise TurnOver
        if not calling.proven:
            raise Refused(f"Every call failed. {calling.last_error}")


def _check_connection(turn: Turn, run: Run) -> None:
    if turn.connection and turn.connection.archived:
        raise Refused(f"The connection {turn.connection} is archived, so it takes no more calls.")
    if turn.connection and turn.connection.url != run.url:
        raise Refused("The connection's URL has changed, and a run's verdicts all come from one place. Start anew.")


def _asks(todo: list[tuple[Call, int]], alter: Alter | None) -> Iterator[Ask]:
    for start in range(0, len(todo), _READ_AHEAD):
        batch = todo[start : start + _READ_AHEAD]
        texts = dict(Item.objects.filter(pk__in={call.item for call, _ in batch}).values_list("pk", "content"))
        for call, attempt in batch:
            fields = orjson.loads(texts[call.item] or "{}")
            yield Ask(call, attempt, alter(call, fields) if alter and fields else fields)


def _attend(turn: Turn, run: Run, calling: Calling, asks: Iterator[Ask], done_before: int) -> int:
    """Feed the calling thread and store what it yields, until it ends. Returns the number stored."""
    count, reported, stored = 0, time.monotonic(), time.monotonic()
    while calling.is_alive():
        if not calling.no_more and len(calling.todo) < _READ_AHEAD:
            more = list(islice(asks, _READ_AHEAD))
            calling.todo.extend(more)
            calling.no_more = len(more) < _READ_AHEAD
        calling.join(_TICK_SECONDS)
        if (now := time.monotonic()) - stored > _STORE_SECONDS:
            count, stored = count + _store(turn.lease, run, calling), now
        if now - reported > _REPORT_SECONDS:
            reported = now
            turn.lease.report(done_before + count + len(calling.done))
            calling.winding_down |= bool(count or calling.done) and turn.is_over()
    count += _store(turn.lease, run, calling)
    turn.lease.report(done_before + count)
    return count


def _store(lease: Lease, run: Run, calling: Calling) -> int:
    if not (done := [calling.done.popleft() for _ in range(len(calling.done))]):
        return 0
    asks, results = zip(*done, strict=True)
    columns = {
        "item_id": [ask.call.item for ask in asks],
        "variant": [ask.call.variant for ask in asks],
        "repeat": [ask.call.repeat for ask in asks],
        "attempt": [ask.attempt for ask in asks],
        "content": [canonical(texts_of(result)) for result in results],
        **answer_columns([result.answer for result in results]),
        **{name: [getattr(result, name) for result in results] for name in _USAGE},
    }
    with lease.writing(), record(lease.job.actor, "run.progressed") as change:
        change.about(run.judge_version.judge, version=run.judge_version.number, verdicts=len(done))
        change.add_many(Verdict, run_id=run.pk, **columns)
    return len(done)


def texts_of(result: Result) -> dict[str, Any]:
    texts = {name: value for name in _TEXTS if (value := getattr(result, name))}
    # As text, since the order of a schema's keys matters and stored JSON is sorted.
    return texts | ({"request": orjson.dumps(result.request).decode()} if result.request else {})
