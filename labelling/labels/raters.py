from collections import Counter
from collections.abc import Iterable

from labelling.labels.models import Rater
from registry.rubrics.scales import fold
from registry.teams.models import Membership, Team


def rater_of(member: Membership) -> Rater:
    return Rater.objects.get_or_create(team=member.team, user=member.user)[0]


def imported_raters(team: Team, names: list[str]) -> list[Rater]:
    """The rater for each name, unsaved where it is new. A file's column never speaks for a member."""
    known = {fold(rater.name): rater for rater in team.raters.filter(user=None)}
    return [known.get(fold(name)) or Rater(team=team, name=name.strip()) for name in names]


def rater_names(ids: Iterable[int]) -> dict[int, str]:
    """Names that tell the raters apart."""
    names = {rater.pk: str(rater) for rater in Rater.objects.filter(pk__in=set(ids)).select_related("user")}
    uses = Counter(names.values())
    return {pk: name if uses[name] == 1 else f"{name} (rater {pk})" for pk, name in names.items()}
