"""Teams, projects and members."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from registry.errors import Refused
from registry.history.chain import record
from registry.teams.access import may_start_team, require
from registry.teams.models import InProject, Membership, Project, Team, User
from registry.teams.naming import new_name
from registry.teams.roles import Can, Role

WHO_STARTS_TEAMS = "Only the operator and the owners of a team may start another."


def people_in(team: Team) -> QuerySet[Membership]:
    return team.memberships.filter(is_active=True, user__is_service=False).select_related("user").order_by("id")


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
        member.is_active = False
        _save_member(member, "is_active")
        member.tokens.update(ended=True)


def _save_member(member: Membership, column: str) -> None:
    # One column only, or a change of role could bring back someone who was removed a moment ago.
    member.save(update_fields=[column])
    if not people_in(member.team).filter(role=Role.OWNER).exists():
        raise Refused("A team needs an owner. Make someone else an owner first.")
    if not member.can(Can.MANAGE):
        # A former owner must not get back in by a link that they made earlier.
        member.team.invitations.filter(invited_by=member).update(ended=True)
