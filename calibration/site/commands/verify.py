"""Check every team's history and evidence. Exit 0 if whole, 1 if broken."""

import argparse

from calibration.site import database

BROKEN = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Keep each printed hash elsewhere: only that shows a history that was cut short or rewritten whole."


def run(options: argparse.Namespace) -> int:
    database.open_existing()
    from registry.history.chain import head_of
    from registry.history.checking import find_break
    from registry.teams.models import Team

    status = 0
    for team in Team.objects.order_by("slug"):
        length, head = head_of(team)
        if found := find_break(team):
            status = BROKEN
        print(f"{team.slug}: {found or f'whole, up to entry {length} with hash {head}'}")
    return status
