"""Print a one-use link at which a user chooses a new password."""

import argparse

from calibration.site import database
lazy from registry.signin.services import end_two_factor, forget_identities
lazy from registry.teams.joining import sign_in_link, user_by_email


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("email", metavar="EMAIL", help="the address that the user signs in with")
    parser.add_argument("--reset-two-factor", action="store_true", help="also turn their two-factor sign-in off")
    parser.add_argument("--reset-sso", action="store_true", help="also forget who they are at the identity provider")


def run(options: argparse.Namespace) -> int:
    database.open_existing()
    user = user_by_email(options.email)
    if options.reset_two_factor:
        end_two_factor(user)
    if options.reset_sso:
        forget_identities(user)
    print(sign_in_link(user))
    return 0
