from typing import Any

from django.http import HttpRequest

from registry.teams.access import may_start_team
from registry.teams.models import Project
from registry.teams.roles import Can


def whereabouts(request: HttpRequest) -> dict[str, Any]:
    """The team and project that a page is in, what its reader may do, and the switcher's choices."""
    user = getattr(request, "user", None)
    if user is None or not user.is_authenticated:
        return {}
    actor = getattr(request, "actor", None)
    memberships = user.memberships.filter(is_active=True)
    return {
        "actor": actor,
        "team": actor and actor.team,
        "project": getattr(request, "project", None),
        "can": {ability.name.lower(): actor.can(ability) for ability in Can} if actor else {},
        "my_memberships": memberships.select_related("team").order_by("team__name"),
        "my_projects": Project.objects.filter(team__in=memberships.values("team"), archived=False).select_related(
            "team"
        ),
        "may_start_team": lambda: may_start_team(user),
    }
