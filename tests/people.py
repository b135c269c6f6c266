"""Teams and members, made through the real services."""

from rest_framework.test import APIClient

from registry.teams.joining import accept_invitation, invite, new_user
from registry.teams.services import create_team
from registry.teams.tokens import create_token

PASSWORD = "a long test password"


def start_team(name):
    """The owner of a new team, `owner@<name>.example`, who is not the operator."""
    user = new_user(f"owner@{name}.example", f"{name} Owner", PASSWORD)
    user.save()
    # Only in memory: starting a first team takes the operator.
    user.is_superuser = True
    owner = create_team(user, name)
    user.is_superuser = False
    return owner


def add_member(owner, role, name=""):
    """A new member, `<name or role>@<team>.example`."""
    name = name or str(role)
    invitation, _ = invite(owner, f"{name}@{owner.team.slug}.example", str(role))
    return accept_invitation(invitation, new_user(invitation.email, f"{owner.team} {name.title()}", PASSWORD))


def api_client(member):
    _, secret = create_token(member, "tests")
    return APIClient(headers={"Authorization": f"Bearer {secret}"})
