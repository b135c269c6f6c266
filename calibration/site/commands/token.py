"""Print a new API token that acts as a member of a team."""

import argparse

from calibration.site import database
from registry.errors import Refused
lazy from registry.teams.access import memberships_of
lazy from registry.teams.joining import user_by_email
lazy from registry.teams.naming import slug_for
lazy from registry.teams.tokens import create_token


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--user", required=True, metavar="EMAIL", help="the member whom the token acts as")
    add("--team", required=True, help="the team, as in its address")
    add("--name", default="command line", help="what the token is for, shown in the list of tokens")
    add("--days", type=int, metavar="N", help="expire after this many days (default: never)")


def run(options: argparse.Namespace) -> int:
    database.open_existing()
    user = user_by_email(options.user)
    memberships = {member.team.slug: member for member in memberships_of(user)}
    if not (actor := memberships.get(slug_for(options.team))):
        theirs = ", ".join(memberships) or "none"
        raise Refused(f"{user.email} is in no team called “{options.team}”. Their teams: {theirs}.")
    _, secret = create_token(actor, options.name, options.days)
    print(secret)
    return 0
