from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from registry.teams.access import may_start_team, memberships_of
from registry.teams.models import Membership, Project
from registry.teams.roles import Can


def whereabouts(request: HttpRequest) -> dict[str, Any]:
    """The team and project that a page is in, what its reader may do, and the switcher's choices."""
    user = getattr(request, "user", None)
    if user is None or not user.is_authenticated:
        return {}
    actor = getattr(request, "actor", None)
    memberships: Any = SimpleLazyObject(lambda: getattr(request, "memberships", None) or memberships_of(user))
    return {
        "actor": actor,
        "team": actor and actor.team,
        "project": getattr(request, "project", None),
        "can": {ability.name.lower(): actor.can(ability) for ability in Can} if actor else {},
        "my_teams": SimpleLazyObject(lambda: _with_projects(memberships)),
        "may_audit": lambda: any(member.can(Can.READ) for member in memberships),
        "may_start_team": lambda: may_start_team(user, memberships),
    }


def _with_projects(memberships: list[Membership]) -> list[tuple[Membership, list[Project]]]:
    teams = {member.team_id: member.team for member in memberships}
    projects = Project.objects.filter(team__in=teams, archived=False)
    for project in projects:
        project.team = teams[project.team_id]
    return [(member, [project for project in projects if project.team_id == member.team_id]) for member in memberships]
