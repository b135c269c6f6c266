"""What `exposure.Door` keeps from a member for the sake of their own label."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from labelling.queue.backlog import unanswered
from labelling.queue.openings import catch_up_all, sets_in_full
from registry.rubrics.models import Rubric
from registry.teams.models import Membership
from registry.teams.roles import Can


def owed_origins(member: Membership, rubric: Rubric) -> Iterator[Any]:
    """Lists or subqueries of the origins of the items that the member holds or is named to label."""
    if not member.can(Can.LABEL):
        return
    held = member.tasks.filter(until__gt=timezone.now(), set__rubric=rubric)
    if origins := list(held.values_list("item__origin", flat=True)):
        yield origins
    named = sets_in_full().filter(rubric=rubric, archived=False, seats__member=member, seats__named=True)
    if sets := list(named.filter(plan__named_only=True)):
        catch_up_all(member.team, sets)
        yield unanswered(member, *sets).values("item__origin")
