from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from registry.teams.access import require
from registry.teams.models import Membership, Project, Team
from registry.teams.roles import Can
from registry.teams.services import people_in


def labellers_in(team: Team) -> QuerySet[Membership]:
    return people_in(team).filter(role__in=Can.LABEL.roles)


def require_person(actor: Membership, ability: Can, project: Project) -> None:
    require(actor, ability, project)
    if actor.user.is_service:
        raise PermissionDenied("A label is a person's answer. Use a personal token, not a team token.")
