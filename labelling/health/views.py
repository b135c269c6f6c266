from django.http import HttpResponse
from django.shortcuts import redirect, render

from labelling.exposure.door import Door
from labelling.health import services
from labelling.health.advice import advise
from labelling.health.census import duplicates_in, take_census
from labelling.health.models import Case
from labelling.sets.views import set_at
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, page


@page(Can.READ)
def health(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    door = Door(request.actor, found.rubric)
    duplicates = duplicates_in(door, found)
    advice = advise(take_census(door, found), found.rubric_version, duplicates)
    context = {
        "set": found,
        "advice": advice,
        "concerns": [each for each in advice if not each.fine],
        "owes": door.owes(found.entries.all()),
        "duplicates": duplicates,
        "cases": Case.choices,
        "included": services.included_cases(found),
    }
    return render(request, "health/health.html", context)


@button(Can.EDIT)
def tick_cases(request: PageRequest, slug: str) -> HttpResponse:
    services.tick_cases(request.actor, set_at(request, slug), request.POST.getlist("case"))
    return redirect(request.project.url("set-health", slug))


@button(Can.EDIT)
def find_duplicates(request: PageRequest, slug: str) -> HttpResponse:
    return redirect(services.find_duplicates(request.actor, set_at(request, slug)))
