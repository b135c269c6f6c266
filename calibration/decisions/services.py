"""Deciding on a judge version, and declaring facts that bear on decisions."""

from copy import copy
from datetime import date, timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from calibration.decisions import conditions
from calibration.decisions.models import Decision, Fact, Policy, Watch
from calibration.decisions.scopes import scope_for
from calibration.records.models import Record
from calibration.review.causes import is_team_of_one
from calibration.review.explaining import reading_of
from labelling.sets.models import Entry
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.chain import Change
from registry.history.chain import record as recording
from registry.judges.models import Judge, JudgeVersion
from registry.teams.access import require
from registry.teams.models import Membership, Project, Team
from registry.teams.roles import Can
from registry.teams.services import people_in

USUAL_DAYS, MOST_DAYS, MOST_OVERRIDE_DAYS = 90, 366, 90
RERUN_EVERY = timedelta(days=30)
LONGEST_REASON = 5000


def needs_second_person(team: Team) -> bool:
    return Policy.objects.filter(team=team, second_person=True).exists()


def set_policy(actor: Membership, second_person: bool) -> None:
    require(actor, Can.MANAGE)
    if second_person and people_in(actor.team).filter(role__in=Can.EDIT.roles).count() < 2:
        raise Refused("Nobody could confirm. Invite a second owner or maintainer first.", "second_person")
    if second_person != needs_second_person(actor.team):
        with recording(actor, "policy.two_people" if second_person else "policy.one_person") as change:
            change.about(actor.team)
            Policy.objects.update_or_create(team=actor.team, defaults={"second_person": second_person})


def grant(
    actor: Membership, record: Record, kind: str, reason: str = "", ends: date | None = None, **scope: Any
) -> Decision:
    """Approve a record, or override its missed bar. `scope` is what `scope_for` takes."""
    calibration = record.calibration
    _require_person(actor, calibration.judge)
    if kind == Decision.Kind.OVERRIDE and not (reason.strip() and ends):
        raise Refused("An override needs a reason and an end date.", "ends" if reason.strip() else "reason")
    today, most = timezone.now().date(), MOST_DAYS if kind == Decision.Kind.APPROVE else MOST_OVERRIDE_DAYS
    ends = ends or today + timedelta(days=USUAL_DAYS)
    if not today <= ends <= today + timedelta(days=most):
        raise Refused(f"Choose an end date within the next {most} days.", "ends")
    decision = Decision(
        judge_version=calibration.judge_version,
        record=record,
        kind=str(kind),
        use=calibration.bar_version.use,
        reason=reason.strip(),
        ends=ends.isoformat(),
        scope_json=canonical(scope_for(record, **scope).as_dict()),
    )
    with recording(actor, "decision.made") as change:
        decision.proposed = needs_second_person(actor.team)
        return _grant(change, decision, record)


def confirm(actor: Membership, proposal: Decision) -> Decision:
    _require_person(actor, proposal.judge_version.judge)
    if proposal.event.actor_id == actor.user_id:
        raise Refused("The second person can't be the one who proposed it.")
    with recording(actor, "decision.made") as change:
        if not proposal.record or proposal not in open_proposals(proposal.judge_version.judge):
            raise Refused("This proposal is no longer open.")
        decision = copy(proposal)
        decision.pk, decision.proposed, decision.proposal = None, False, proposal
        return _grant(change, decision, proposal.record)


def open_proposals(judge: Judge) -> list[Decision]:
    """Those that have not ended, and that no later decision has answered."""
    last: dict[tuple[int, str], Decision] = {}
    for each in (
        Decision.objects.filter(judge_version__judge=judge)
        .select_related("event__actor", "judge_version")
        .order_by("id")
    ):
        last = {key: kept for key, kept in last.items() if each.use or key[0] != each.judge_version_id}
        last[each.judge_version_id, each.use] = each
    return [each for each in last.values() if each.proposed and each.ends >= timezone.now().date().isoformat()]


def _grant(change: Change, decision: Decision, record: Record) -> Decision:
    reading = reading_of(record)
    review = conditions.review_conditions(record, reading)
    unmet = conditions.obstacles_to_approval(record, review)
    if decision.kind == Decision.Kind.OVERRIDE and not unmet:
        raise Refused("This record can be approved, so there is nothing to override.")
    if obstacles := conditions.obstacles_to_any_grant(record) + unmet * (decision.kind == Decision.Kind.APPROVE):
        raise Refused(" ".join(obstacles))
    alone = is_team_of_one(record.calibration.judge.project.team)
    decision.review_json = canonical(
        {"conditions": review, "self_certified": reading.self_certified, "team_of_one": alone}
    )
    _add(change, decision)
    if not decision.proposed:
        runs_here = decision.kind == Decision.Kind.APPROVE and not decision.judge_version.is_external
        Watch.objects.create(decision=decision, next_rerun=timezone.now() + RERUN_EVERY if runs_here else None)
    return decision


def reject(actor: Membership, record: Record, reason: str) -> Decision:
    calibration = record.calibration
    use = calibration.bar_version.use
    return _deny(
        actor, Decision(judge_version=calibration.judge_version, record=record, kind="reject", use=use), reason
    )


def revoke(actor: Membership, version: JudgeVersion, reason: str) -> Decision:
    """End every approval, override and proposal of a version."""
    if not version.decisions.filter(kind__in=Decision.GRANTS).exists():
        raise Refused(f"{version} was never approved, so there is nothing to revoke.")
    return _deny(actor, Decision(judge_version=version, kind="revoke"), reason)


def _deny(actor: Membership, decision: Decision, reason: str) -> Decision:
    require(actor, Can.EDIT, decision.judge_version.judge.project)
    decision.reason = _required(reason)
    with recording(actor, "decision.made") as change:
        return _add(change, decision)


def _add(change: Change, decision: Decision) -> Decision:
    version = decision.judge_version
    change.add(decision)
    change.about(version.judge, version=version.number, decision=str(decision).lower(), decision_id=decision.pk)
    return decision


def _require_person(actor: Membership, judge: Judge) -> None:
    require(actor, Can.EDIT, judge.project)
    if actor.user.is_service:
        raise PermissionDenied("A team token can't approve or override. That takes a person.")


def _required(reason: str) -> str:
    if not reason.strip():
        raise Refused("Give a reason.", "reason")
    return reason.strip()


def declare_scope_change(actor: Membership, project: Project, reason: str, judge: Judge | None = None) -> Fact:
    """Every approval of the judge, or of the project, is stale until it rests on a later calibration."""
    require(actor, Can.EDIT, project)
    with recording(actor, "scope.changed") as change:
        change.about(judge or project)
        return change.add(
            Fact(project=project, judge=judge, kind=Fact.Kind.SCOPE_CHANGED.value, text=_required(reason))
        )


def note_served_model(actor: Membership, version: JudgeVersion, model: str) -> None:
    """Production says which model answered. Only a change is kept."""
    facts = Fact.objects.filter(judge_version=version, kind=Fact.Kind.SERVED_MODEL)
    if model and model != facts.order_by("id").values_list("text", flat=True).last():
        with recording(actor, "judge.served_by") as change:
            change.about(version.judge, version=version.number, model=model)
            judge = version.judge
            change.add(Fact(project=judge.project, judge=judge, judge_version=version, kind="served-model", text=model))


def add_false_pass_deadline(change: Change, judge: Judge, entry: Entry, days: int) -> Fact:
    """Part of the change that accepts a flag."""
    due = (timezone.now().date() + timedelta(days=days)).isoformat()
    return change.add(Fact(project=judge.project, judge=judge, kind="false-pass", entry=entry, due=due))
