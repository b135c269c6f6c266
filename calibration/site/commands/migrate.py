"""Make or upgrade the database. `serve` does this by itself."""

import argparse
import os

lazy from django.core.management import CommandError, call_command
lazy from django.db import connection

from calibration.site import database
from registry.errors import Refused
lazy from registry.teams.joining import sign_in_link
lazy from registry.teams.models import User

_LOCK = 0x4A52_0002


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", nargs="*", metavar="APP [MIGRATION]", help="go only this far, as Django's own does")


def run(options: argparse.Namespace) -> int:
    os.umask(0o077)
    database.connect()
    if connection.vendor == "postgresql":
        # Machines that start together take turns.
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_LOCK])
    if options.target:
        try:
            call_command("migrate", *options.target, interactive=False)
        except CommandError as error:
            raise Refused(str(error)) from None
        return 0
    database.upgrade()
    print("The database is up to date.")
    if not User.objects.exists():
        print(f"Create the first account (this link works once):\n  {sign_in_link(None)}")
    return 0
