from datetime import date

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from registry.teams.models import Team
from registry.teams.roles import Can, Role
from registry.teams.services import people_in
from registry.terms.forms import TermForm
from registry.terms.services import set_last_day
from registry.web.pages import PageRequest, form_page, page, posted


@page(Can.MANAGE)
def term(request: PageRequest, pk: int) -> HttpResponse:
    team = request.actor.team
    member = get_object_or_404(people_in(team), pk=pk, role=Role.AUDITOR)

    def save(last_day: date | None) -> Team:
        set_last_day(request.actor, member, last_day)
        return team

    form = TermForm(posted(request), initial={"last_day": member.term.last_day if hasattr(member, "term") else None})
    return form_page(request, form, save, title=f"How long {member} stays", cancel=team.get_absolute_url())
