"""Judging the rows that came with no verdict. These verdicts belong to production, and to no run."""

from collections import defaultdict

from calibration.decisions.services import note_served_model
from calibration.judging.caller import Result
from calibration.judging.consensus import consensus
from calibration.judging.failures import PauseRun, StopRun
from calibration.production.models import WAITING, ProductionRow
from calibration.production.rows.routing import router_for
from calibration.production.rows.spending import DayBudget
from calibration.production.rows.storing import count_verdicts
from calibration.runs.calling import Ask, Calling
from calibration.runs.models import answer_columns
from calibration.runs.runner import calls_for, engine_of, orders_of
from calibration.runs.turns import Turn, TurnOver, connection_for, taking_turn
from calibration.stats.rows import settle
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.jobs.models import Job
from registry.jobs.services import start_job
from registry.jobs.worker import Lease
from registry.judges.models import Judge, JudgeVersion
from registry.judges.outcomes import Outcome
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

JUDGE_JOB = "production.judge"
_ROWS_AT_ONCE = 500
_TICK_SECONDS = 0.5


def start_judging(actor: Membership, version: JudgeVersion) -> Job:
    if waiting := Job.objects.filter(kind=JUDGE_JOB, target=version.pk, state=Job.State.WAITING).first():
        return waiting
    connection, title = connection_for(version), f"Judging production rows with {version}"
    return start_job(
        actor, JUDGE_JOB, version.pk, version.judge.project, title, connection=connection and connection.pk
    )


def resume_judging(actor: Membership, judge: Judge) -> list[Job]:
    require(actor, Can.EDIT, judge.project)
    behind = judge.versions.filter(pk__in=judge.production_rows.filter(outcome=WAITING).values("version"))
    if not behind:
        raise Refused("No row waits for a verdict.")
    return [start_judging(actor, version) for version in behind]


def judge_waiting_rows(lease: Lease) -> None:
    version = JudgeVersion.objects.get(pk=lease.job.target)
    waiting, done = version.production_rows.filter(outcome=WAITING).order_by("id"), lease.job.progress
    with taking_turn(lease) as turn:
        while rows := {row.pk: row for row in waiting[:_ROWS_AT_ONCE]}:
            calling = _call(turn, version, rows, done, budget := DayBudget(version.judge))
            lease.report(done := done + _store(lease, version, rows, calling, budget))
            if calling.halt:
                raise Refused(str(calling.halt)) if isinstance(calling.halt, PauseRun | StopRun) else calling.halt
            if turn.is_over():
                raise TurnOver
    with lease.finishing():
        lease.leave(page=version.judge.project.url("production-rows", version.judge.slug))


def _call(turn: Turn, version: JudgeVersion, rows: dict[int, ProductionRow], done: int, budget: DayBudget) -> Calling:
    calling, per_row = Calling(engine_of(version), turn, budget, proven=False), len(calls_for(version, [0]))
    calling.todo.extend(Ask(call, 1, rows[call.item].fields) for call in calls_for(version, list(rows)))
    calling.no_more = True
    calling.start()
    try:
        while calling.is_alive():
            calling.join(_TICK_SECONDS)
            turn.lease.report(done + len(calling.done) // per_row)
            calling.winding_down |= len(calling.done) >= per_row and turn.is_over()
    finally:
        calling.abandoned = True
        calling.join()
    return calling


def _store(
    lease: Lease, version: JudgeVersion, rows: dict[int, ProductionRow], calling: Calling, budget: DayBudget
) -> int:
    """A row that lacks a call waits on, and so does one that failed as the endpoint went down."""
    results: defaultdict[int, dict[str, list[Result]]] = defaultdict(lambda: {each: [] for each in orders_of(version)})
    for ask, result in calling.done:
        if not (calling.halt and result.answer.outcome == Outcome.ERROR):
            results[ask.call.item][ask.call.variant].append(result)
    router, stored = router_for(version), []
    with lease.writing():
        budget.book()
        for pk, by_order in results.items():
            row, orders = rows[pk], list(by_order.values())
            if any(len(repeats) < version.method.repeats for repeats in orders):
                continue
            first, *swapped = (consensus(version.scale, [each.answer for each in repeats])[0] for repeats in orders)
            answer = settle(first, swapped[0] if swapped else None)
            speaker = next((each for each in orders[0] if each.answer.value == first.value), orders[0][0])
            columns = {name: values[0] for name, values in answer_columns([answer]).items() if name != "score"}
            columns["route"] = router.route(answer, row.fields, row.slices)
            columns["reasoning_json"] = canonical(speaker.reasoning or speaker.error)
            if ProductionRow.objects.filter(pk=pk, outcome=WAITING, content=row.content).update(**columns):
                stored.append((row.at, answer.value))
        count_verdicts(version, stored)
        for model in dict.fromkeys(result.served_model for _, result in calling.done):
            note_served_model(lease.job.actor, version, model)
    return len(stored)
