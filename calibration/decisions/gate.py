"""The gate's answers, and their log."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from calibration.decisions.models import GateAnswer, GateSeal
from calibration.decisions.standing import Case, Standing, State, live_versions
from calibration.runs.judge_files import JudgeFile
from registry.history.bulk import insert_columns, moment
from registry.history.canonical import canonical, sha256
from registry.history.chain import lock_team, record
from registry.history.checkpoints import checkpoint
from registry.judges.models import Judge, JudgeVersion
from registry.teams.access import require
from registry.teams.models import Membership, Project, Team
from registry.teams.roles import Can

SETTLED = timedelta(seconds=30)
"""On PostgreSQL a lower id can commit later, so an answer is sealed only once none can still come before it."""
_MOST_IN_A_SEAL = 10_000


@dataclass(frozen=True)
class Question:
    use: str = "release"
    slices: Sequence[tuple[str, str]] = ()
    allow_override: bool = False
    release: str = ""
    version: int | None = None
    fingerprint: str = ""


def ask_about_judge(
    actor: Membership, judge: Judge, question: Question, file: JudgeFile | None = None
) -> dict[str, Any]:
    require(actor, Can.READ, judge.project)
    fingerprint = file.fingerprint if file else question.fingerprint
    wanted = {"fingerprint": fingerprint} if fingerprint else {}
    if question.version or not fingerprint:
        wanted["number"] = question.version or judge.live  # type: ignore[assignment]
    versions = list(judge.versions.filter(**wanted).order_by("number"))
    if file and not file.request_fits:
        reasons = [] if versions else ["No version of this judge has the file's fingerprint."]
        reasons.append("The file's request is not the one that its method makes.")
        version, found = None, Standing(State.UNCALIBRATED, reasons)
    elif file and not file.could_be_of(judge):
        version, found = None, Standing(State.UNCALIBRATED, [f"The file is of another judge, “{file.judge}”."])
    elif not versions:
        reasons = [f"No version of this judge has that {' and '.join(wanted)}."]
        version, found = None, Standing(State.UNCALIBRATED, reasons)
    else:
        case = Case(versions)
        # Versions that share a fingerprint are one judge, so the last word on any of them holds.
        words = {each: case.last_word(each, question.use) for each in reversed(versions)}
        version = max(words, key=lambda each: getattr(words[each], "pk", 0))
        found = case.standing(version, question.use, question.slices)
    (answer,) = _log(actor, question, [(judge, version, found)])
    return answer


def ask_about_project(actor: Membership, project: Project, question: Question) -> dict[str, Any]:
    """Trusted only if it has judges, and the version in use of each is."""
    require(actor, Can.READ, project)
    versions = live_versions(list(project.judges.filter(archived=False)))
    case = Case(versions)
    answers = _log(
        actor, question, [(each.judge, each, case.standing(each, question.use, question.slices)) for each in versions]
    )
    failing = [each for each in answers if not each["trusted"]]
    told = failing or [each for each in answers if each["state"] == State.OVERRIDDEN]
    reasons = [f"{each['judge']}: {each['reasons'][0]}" for each in told]
    reasons = reasons or ["Every judge is trusted." if answers else "This project has no judges."]
    return {"trusted": bool(answers) and not failing, "reasons": reasons, "judges": answers}


def _log(
    actor: Membership, question: Question, found: list[tuple[Judge, JudgeVersion | None, Standing]]
) -> list[dict[str, Any]]:
    now = timezone.now()
    shared = {
        "asked": asdict(question),
        "caller": str(actor),
        "caller_id": actor.pk,
        "at": now.isoformat(),
        "checkpoint": checkpoint(actor.team),
    }
    answers: list[dict[str, Any]] = [_answer(question, *each) | shared for each in found]
    with transaction.atomic():
        insert_columns(
            GateAnswer,
            caller_id=actor.pk,
            judge_id=[answer["judge_id"] for answer in answers],
            at=moment(now),
            trusted=[answer["trusted"] for answer in answers],
            release=question.release,
            body=[canonical(answer) for answer in answers],
        )
    return answers


def _answer(question: Question, judge: Judge, version: JudgeVersion | None, found: Standing) -> dict[str, Any]:
    (state, reasons, decision, measured), project = found, judge.project
    if judge.archived or project.archived:
        state, reasons = State.REVOKED, ["It is archived."]
    trusted = state == State.TRUSTED or (state == State.OVERRIDDEN and question.allow_override)
    number = measured.number if measured else None
    return {
        "judge": f"{project.team.slug}/{project.slug}/{judge.slug}",
        "judge_id": judge.pk,
        "version": version.number if version else None,
        "fingerprint": version.fingerprint if version else None,
        "trusted": trusted,
        "state": state.value,
        "reasons": reasons,
        "provisional": measured.provisional if measured else None,
        "calibration": number,
        "record": settings.PUBLIC_URL + project.url("calibration", judge.slug, number) if number else None,
        "decision": decision.pk if decision else None,
        "ends": decision.ends or None if decision else None,
        "confidence_threshold": decision.scope.get("threshold") if decision else None,
        "scope": decision.scope or None if decision else None,
    }


def seal_answers(settled: timedelta = SETTLED, team: Team | None = None) -> None:
    """Bring each team's logged answers into its history."""
    sealed = GateSeal.objects.filter(team=OuterRef("pk")).order_by("-id").values("last")[:1]
    newest = GateAnswer.objects.filter(caller__team=OuterRef("pk")).order_by("-id").values("id")[:1]
    teams = Team.objects.filter(pk=team.pk) if team else Team.objects.all()
    for each in teams.alias(newest=Subquery(newest)).filter(newest__gt=Coalesce(Subquery(sealed), 0)):
        _seal(each, settled)


def _seal(team: Team, settled: timedelta) -> None:
    def waiting() -> Any:
        last = team.gate_seals.aggregate(last=Max("last", default=0))["last"]
        return GateAnswer.objects.filter(caller__team=team, id__gt=last).order_by("id")

    if not (ripe := waiting().filter(at__lte=timezone.now() - settled).last()):
        return
    with transaction.atomic():
        lock_team(team)
        if rows := list(waiting().filter(id__lte=ripe.pk).values_list("id", "body")[:_MOST_IN_A_SEAL]):
            with record(ripe.caller, "gate.sealed") as change:
                change.about(team, answers=len(rows))
                digest = sha256("".join(f"{body}\n" for _, body in rows).encode())
                change.add(
                    GateSeal(team=team, first=rows[0][0], last=rows[-1][0], count=len(rows), answers_digest=digest)
                )
