"""What an auditor finds in the demo: a last day, and an erasure."""

from datetime import timedelta

from django.utils import timezone

from calibration.audit.erasure import erase_item
from calibration.site.demo.steps import MADE_UP, Members, finish
from labelling.sets.editing import add_item
from labelling.sets.services import create_set
from registry.teams.roles import Role
from registry.terms.services import set_last_day


def load_audit(members: Members) -> None:
    owner = members[Role.OWNER]
    set_last_day(owner, members[Role.AUDITOR], timezone.now().date() + timedelta(days=365))
    project = owner.team.projects.earliest("id")
    target = create_set(owner, project.rubrics.earliest("id"), "With an erased row (model-written)")
    entry = add_item(owner, target, {"question": "Send my refund to 1 Example Street.", "answer": "It is on its way."})
    finish(project)
    erase_item(owner, entry.item, f"The customer asked for it. {MADE_UP}")
    finish(project)
