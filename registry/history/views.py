from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from registry.history.canonical import canonical
from registry.history.checkpoints import checkpoint
from registry.history.filters import EventFilter, HistoryForm
from registry.history.models import Event
from registry.teams.models import Membership
from registry.teams.roles import Can
from registry.web.pages import PageRequest, page, paginate


def events_of(actor: Membership) -> QuerySet[Event]:
    return actor.team.events.order_by("-number")


@page(Can.READ)
def history(request: PageRequest) -> HttpResponse:
    team, events = request.actor.team, events_of(request.actor)
    if project := getattr(request, "project", None):
        events = events.filter(project=project)
    shown = paginate(request, EventFilter(request.GET, events).qs)
    signed = checkpoint(team)
    context = {
        "page": shown,
        "filters": HistoryForm(request.GET, team, in_project=project is not None),
        "signed": signed,
        "checkpoint": canonical(signed),
    }
    return render(request, "history/history.html", context)


@page(Can.READ)
def download_checkpoint(request: PageRequest) -> HttpResponse:
    signed = checkpoint(request.actor.team)
    name = f"{signed['team']}-checkpoint-{signed['length']}.json"
    return JsonResponse(signed, headers={"Content-Disposition": content_disposition_header(True, name)})
