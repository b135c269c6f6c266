"""What the queue adds to a set's page."""

from typing import Any

from django import template
from django.template import Context

from labelling.exposure.door import Door
from labelling.labels.counting import State
from labelling.queue.adjudicating import disputes, waiting_for_wording
from labelling.queue.backlog import backlog_in
from labelling.queue.openings import READABLE, plan_as_read
from labelling.queue.people import labellers_in
from labelling.sets.models import Set
from registry.teams.roles import Can

register = template.Library()


@register.inclusion_tag("queue/panel.html", takes_context=True)
def labelling_panel(context: Context, target: Set) -> dict[str, Any]:
    actor = context["actor"]
    plan, open_rows = plan_as_read(actor, target)
    door = Door(actor, target.rubric)
    people = labellers_in(actor.team)
    people = people.filter(seats__set=target, seats__named=True) if plan.named_only else people
    return {
        **{name: context.get(name) for name in ("project", "can", "csrf_token")},
        "set": target,
        "plan": plan,
        "people": list(people),
        "open": open_rows,
        "mine": backlog_in(actor, target) if actor.can(Can.LABEL) and not target.archived else None,
        "disputed": disputes(door, target).count(),
        "sent_back": waiting_for_wording(door, target),
        "textless": target.entries.filter(state=State.UNLABELLED).exclude(READABLE).count(),
        "shared": door.not_owed(target.entries.filter(votes__gt=1)).exists(),
    }
