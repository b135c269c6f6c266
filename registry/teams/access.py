"""Who may see and do what. Outsiders get 404, members without the role 403."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from registry.teams.models import Membership, Project, User
from registry.teams.roles import Can, Role
from registry.terms.models import Term


def memberships_of(user: User) -> QuerySet[Membership]:
    current = Membership.objects.filter(user=user, is_active=True).exclude(Term.over("term__"))
    return current.select_related("team", "user", "term").order_by("team__name")


def actor_in(user: User, team_slug: str) -> Membership:
    return get_object_or_404(memberships_of(user), team__slug=team_slug)


def project_of(actor: Membership, slug: str) -> Project:
    return get_object_or_404(actor.team.projects, slug=slug)


def require(actor: Membership, ability: Can, project: Project | None = None) -> None:
    if project is not None and project.team_id != actor.team_id:
        raise Http404
    if actor.role == Role.AUDITOR and hasattr(actor, "term") and actor.term.is_over:
        raise Http404
    if not actor.can(ability):
        why = f"Your role in {actor.team} is {actor.role}, which may not {ability.wording}."
        raise PermissionDenied(f"{why} An owner of the team can change it.")


def may_start_team(user: User) -> bool:
    return user.is_superuser or memberships_of(user).filter(role=Role.OWNER).exists()
