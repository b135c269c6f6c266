"""Print a one-use link at which a user chooses a new password."""

import argparse

from calibration.site import database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("email", metavar="EMAIL", help="the address that the user signs in with")


def run(options: argparse.Namespace) -> int:
    database.open_existing()
    from registry.teams.joining import sign_in_link, user_by_email

    print(sign_in_link(user_by_email(options.email)))
    return 0
