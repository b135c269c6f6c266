import django_filters
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from registry.history.chain import head_of
from registry.history.forms import HistoryForm
from registry.history.models import Event
from registry.history.wording import TOPICS, sentence
from registry.teams.models import Membership
from registry.teams.roles import Can
from registry.web.pages import PageRequest, page, paginate


class EventFilter(django_filters.FilterSet):
    topic = django_filters.ChoiceFilter(
        "kind",
        "startswith",
        label="About",
        choices=[(topic, topic.title()) for topic in TOPICS],
        empty_label="Anything",
    )
    project = django_filters.CharFilter("project__slug", label="Project")
    person = django_filters.CharFilter("actor__email", label="Person")
    subject = django_filters.CharFilter()
    after = django_filters.NumberFilter("number", "gt", help_text="Only entries after this number.")


def events_of(actor: Membership) -> QuerySet[Event]:
    return actor.team.events.order_by("-number")


@page(Can.READ)
def history(request: PageRequest) -> HttpResponse:
    team, events = request.actor.team, events_of(request.actor)
    if project := getattr(request, "project", None):
        events = events.filter(project=project)
    shown = paginate(request, EventFilter(request.GET, events).qs)
    length, head = head_of(team)
    context = {
        "page": shown,
        "entries": [(event, sentence(event)) for event in shown],
        "filters": HistoryForm(request.GET, team, in_project=project is not None),
        "length": length,
        "head": head,
    }
    return render(request, "history/history.html", context)
