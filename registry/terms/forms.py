from django import forms

from registry.teams.forms import InvitationForm
from registry.web.forms import PageForm


def _last_day_field() -> forms.DateField:
    return forms.DateField(
        label="Their last day",
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text="Their pages and tokens stop working when this day ends, in UTC. Leave it empty for no end.",
    )


class TermForm(PageForm):
    last_day = _last_day_field()


class InvitationWithTermForm(InvitationForm):
    last_day = _last_day_field()

    shown_when = {"last_day": "role=auditor"}
