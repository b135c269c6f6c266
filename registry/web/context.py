from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from registry.teams.access import may_start_team, memberships_of
from registry.teams.models import Membership, Project, User
from registry.teams.roles import Can


def whereabouts(request: HttpRequest) -> dict[str, Any]:
    """The team and project that a page is in, what its reader may do, and the switcher's choices."""
    user = getattr(request, "user", None)
    if user is None or not user.is_authenticated:
        return {}
    actor = getattr(request, "actor", None)
    teams: Any = SimpleLazyObject(lambda: _teams_of(user))
    return {
        "actor": actor,
        "team": actor and actor.team,
        "project": getattr(request, "project", None),
        "can": {ability.name.lower(): actor.can(ability) for ability in Can} if actor else {},
        "my_teams": teams,
        "may_audit": lambda: any(member.can(Can.READ) for member, _ in teams),
        "may_start_team": lambda: may_start_team(user),
    }


def _teams_of(user: User) -> list[tuple[Membership, list[Project]]]:
    memberships = list(memberships_of(user))
    teams = [member.team for member in memberships]
    projects = Project.objects.filter(team__in=teams, archived=False).select_related("team")
    return [(member, [project for project in projects if project.team_id == member.team_id]) for member in memberships]
