"""Narrowing a history, in the API and on a page."""

from datetime import UTC, date, datetime, time
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet

from registry.history.models import Event
from registry.history.wording import TOPICS
from registry.teams.models import Team, User

_TOPICS = [(topic, topic.title()) for topic in TOPICS]


class EventFilter(django_filters.FilterSet):
    topic = django_filters.ChoiceFilter("kind", "startswith", label="About", choices=_TOPICS)
    project = django_filters.CharFilter("project__slug", label="Project")
    person = django_filters.CharFilter("actor__email", label="Person")
    # Not `at__date`, for which SQLite calls Python on every row.
    since = django_filters.DateFilter(method="_since", help_text="The first day, in UTC.")
    until = django_filters.DateFilter(method="_until", help_text="The last day, in UTC.")
    subject = django_filters.CharFilter()
    after = django_filters.NumberFilter("number", "gt", help_text="Only entries after this number.")

    def _since(self, events: QuerySet[Event], name: str, day: date) -> QuerySet[Event]:
        return events.filter(at__gte=datetime.combine(day, time.min, UTC))

    def _until(self, events: QuerySet[Event], name: str, day: date) -> QuerySet[Event]:
        return events.filter(at__lte=datetime.combine(day, time.max, UTC))


class HistoryForm(forms.Form):
    """Offers the choices that `EventFilter` reads."""

    topic = forms.ChoiceField(label="About", required=False, choices=[("", "Anything"), *_TOPICS])
    person = forms.ChoiceField(label="By", required=False)
    project = forms.ChoiceField(label="In", required=False)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))
    subject = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, team: Team, in_project: bool) -> None:
        super().__init__(data)
        people = User.objects.filter(memberships__team=team).order_by("name", "email")
        self._offer("person", "Anyone", [(person.email, str(person)) for person in people])
        if in_project:
            del self.fields["project"]
        else:
            self._offer("project", "Any project", list(team.projects.values_list("slug", "name")))

    def _offer(self, name: str, anything: str, choices: list[tuple[str, str]]) -> None:
        self.fields[name].choices = [("", anything), *choices]  # type: ignore[attr-defined]
