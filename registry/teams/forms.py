from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from registry.teams.roles import ROLE_SUMMARIES, Role
from registry.teams.tokens import TEAM_TOKEN_ROLES
from registry.web.forms import PageForm, name_field


class PasswordForm(PageForm):
    password = forms.CharField(
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        strip=False,
        max_length=1000,
        help_text="At least 10 characters.",
        validators=[validate_password],
    )


class AccountForm(PasswordForm):
    name = name_field(label="Your name")

    field_order = ["name"]


class FirstUserForm(AccountForm):
    email = forms.EmailField(label="Your email address", max_length=254)
    team = name_field(label="Your team's name")
    project = name_field(
        label="A first project", help_text="A project holds the rubrics, judges and sets of one product."
    )

    field_order = ["name", "email"]


class InvitationForm(PageForm):
    email = forms.EmailField(label="Their email address", max_length=254, help_text="They will sign in with it.")
    role = forms.ChoiceField(
        choices=[(role.value, f"{role.label}: {summary}") for role, summary in ROLE_SUMMARIES.items()],
        widget=forms.RadioSelect,
        initial=Role.MAINTAINER,
    )


class RoleForm(PageForm):
    role = forms.ChoiceField(choices=Role.choices)


class TokenForm(PageForm):
    name = name_field(label="What it is for", help_text="For example: release pipeline.")
    role = forms.ChoiceField(
        label="It acts as",
        required=False,
        choices=[("", "Me"), *((role, f"The team, as {role}") for role in TEAM_TOKEN_ROLES)],
        help_text="A personal token ends when you leave the team. A team token stays. "
        "A sender can send production verdicts and flags, and read nothing.",
    )
    days = forms.TypedChoiceField(
        label="It expires",
        coerce=int,
        empty_value=None,
        required=False,
        initial=90,
        choices=[(30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
    )

    def __init__(self, data: Any, for_team: bool) -> None:
        super().__init__(data)
        if not for_team:
            del self.fields["role"]
