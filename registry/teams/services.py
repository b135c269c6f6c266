"""Teams, projects and members."""

from datetime import date

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from registry.errors import Refused
from registry.history.chain import record
from registry.teams.access import may_start_team, require
from registry.teams.models import InProject, Membership, Project, Team, User
from registry.teams.naming import new_name, slug_for
from registry.teams.roles import Can, Role
from registry.terms.models import Term

WHO_STARTS_TEAMS = "Only the operator and the owners of a team may start another."


def people_in(team: Team) -> QuerySet[Membership]:
    return team.memberships.filter(is_active=True, user__is_service=False).select_related("user").order_by("id")


def team_called(name: str) -> Team:
    """For the operator's commands."""
    if team := Team.objects.filter(slug=slug_for(name)).first():
        return team
    known = ", ".join(Team.objects.order_by("slug").values_list("slug", flat=True)) or "none"
    raise Refused(f"No team is called “{name}”. The teams: {known}.")


@transaction.atomic
def create_team(user: User, name: str, is_demo: bool = False) -> Membership:
    if not may_start_team(user):
        raise PermissionDenied(WHO_STARTS_TEAMS)
    team = Team.objects.create(is_demo=is_demo, **new_name(name, Team.objects))
    owner = Membership.objects.create(team=team, user=user, role=Role.OWNER)
    with record(owner, "team.created") as change:
        change.about(team)
    return owner


def create_project(actor: Membership, name: str) -> Project:
    require(actor, Can.EDIT)
    with record(actor, "project.created") as change:
        project = actor.team.projects.create(**new_name(name, actor.team.projects))
        change.about(project)
    return project


def set_archived(actor: Membership, target: Project | InProject, archived: bool) -> None:
    require(actor, Can.EDIT, target if isinstance(target, Project) else target.project)
    if target.archived != archived:
        with record(actor, "archive.entered" if archived else "archive.left") as change:
            target.archived = archived
            target.save(update_fields=["archived"])
            change.about(target)


def change_role(actor: Membership, member: Membership, role: str) -> None:
    require(actor, Can.MANAGE)
    if member.role == role:
        return
    with record(actor, "member.role_changed") as change:
        change.about(member, before=member.role, role=role)
        member.role = role
        _save_member(member, "role")


def remove_member(actor: Membership, member: Membership) -> None:
    require(actor, Can.MANAGE)
    with record(actor, "member.removed") as change:
        change.about(member)
        end_membership(member)


def end_membership(member: Membership) -> None:
    """Call it inside a change."""
    member.is_active = False
    _save_member(member, "is_active")
    member.tokens.update(ended=True)


def check_last_day(role: str, last_day: date | None) -> None:
    if last_day and role != Role.AUDITOR:
        raise Refused("Only an auditor can have a last day.", "last_day")
    if last_day and last_day < timezone.now().date():
        raise Refused("That day has passed. Choose today or later.", "last_day")


def _save_member(member: Membership, column: str) -> None:
    # One column only, or a change of role could bring back someone who was removed a moment ago.
    member.save(update_fields=[column])
    # A last day goes with the role of auditor, and with the membership.
    Term.objects.filter(member=member).delete()
    if not people_in(member.team).filter(role=Role.OWNER).exists():
        raise Refused("A team needs an owner. Make someone else an owner first.")
    if not member.can(Can.MANAGE):
        # A former owner must not get back in by a link that they made earlier.
        member.team.invitations.filter(invited_by=member).update(ended=True)
