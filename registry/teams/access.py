"""Who may see and do what. Outsiders get 404, members without the role 403."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404

from registry.teams.models import Membership, Project, User
from registry.teams.roles import Can, Role


def memberships_of(user: User) -> list[Membership]:
    active = user.memberships.filter(is_active=True).select_related("team", "term")
    return sorted((each for each in active if not _has_ended(each)), key=lambda each: each.team.name.casefold())


def _has_ended(member: Membership) -> bool:
    return hasattr(member, "term") and member.term.is_over


def actor_in(memberships: Iterable[Membership], team_slug: str) -> Membership:
    for member in memberships:
        if member.team.slug == team_slug:
            return member
    raise Http404


def project_of(actor: Membership, slug: str) -> Project:
    return get_object_or_404(actor.team.projects, slug=slug)


def require(actor: Membership, ability: Can, project: Project | None = None) -> None:
    if project is not None and project.team_id != actor.team_id:
        raise Http404
    if actor.role == Role.AUDITOR and _has_ended(actor):
        raise Http404
    if not actor.can(ability):
        why = f"Your role in {actor.team} is {actor.role}, which may not {ability.wording}."
        raise PermissionDenied(f"{why} An owner of the team can change it.")


def may_start_team(user: User, memberships: Iterable[Membership] = ()) -> bool:
    return user.is_superuser or any(each.role == Role.OWNER for each in memberships or memberships_of(user))
