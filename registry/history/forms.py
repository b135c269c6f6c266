from typing import Any

from django import forms

from registry.history.wording import TOPICS
from registry.teams.models import Team, User


class HistoryForm(forms.Form):
    """Offers the choices that `EventFilter` reads."""

    topic = forms.ChoiceField(
        label="About", required=False, choices=[("", "Anything"), *((topic, topic.title()) for topic in TOPICS)]
    )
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
