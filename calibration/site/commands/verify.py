"""Check an evidence bundle, which needs no server, or else the live database. Exit 0 if whole, 1 if broken."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from calibration.site import database
from registry.errors import Refused
lazy from calibration.audit.bundle import open_bundle
lazy from calibration.audit.live import verify_team
lazy from calibration.audit.saved import read_checkpoints, read_key
lazy from calibration.audit.verifying import Report, verify
lazy from registry.history.walking import Break
lazy from registry.teams.models import Team
lazy from registry.teams.services import team_called

BROKEN = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bundle", nargs="?", type=Path, metavar="FILE.zip", help="a bundle (default: the live database)")
    add(
        "--checkpoint",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a checkpoint, gate answer or bundle that you saved earlier; give as many as you have",
    )
    add("--key", metavar="KEY", help="the installation's public key in hex, or a file with it or with a checkpoint")
    add("--team", help="check only this team of the live database")
    parser.epilog = "Only a checkpoint that was kept elsewhere shows a history that was cut short or rewritten whole."


def run(options: argparse.Namespace) -> int:
    outside = [*options.checkpoint, *map(Path, filter(None, [options.key]))]
    if options.bundle and options.bundle.resolve() in [path.resolve() for path in outside]:
        raise Refused("A bundle can't vouch for itself. Give a checkpoint or a key that you saved earlier, or none.")
    saved = [each for path in options.checkpoint for each in read_checkpoints(path)]
    key = read_key(options.key) if options.key else ""
    if key and any(each["key"] != key for each in saved):
        raise Refused("A saved checkpoint is signed with another key than the one in --key.")
    status = 0
    for report in (_of_bundle if options.bundle else _of_database)(options, saved, key):
        print(report, flush=True)
        status = BROKEN if report.broken else status
    return status


def _of_bundle(options: argparse.Namespace, saved: list[Any], key: str) -> Iterator[Report]:
    with open_bundle(options.bundle) as bundle:
        if other := {options.team, *(each["team"] for each in saved)} - {None, bundle.team}:
            raise Refused(f"This bundle is of the team {bundle.team!r}, not of {min(other)!r}.")
        if bundle.unlisted:
            yield Report(bundle.team, Break(1, f"it holds {bundle.unlisted[0]} twice, or unlisted in its manifest"))
        else:
            yield verify(bundle, bundle.checkpoint, saved, key)


def _of_database(options: argparse.Namespace, saved: list[Any], key: str) -> Iterator[Report]:
    database.open_existing()
    teams, vouched = {team.slug: team for team in Team.objects.order_by("slug")}, {each["team"] for each in saved}
    chosen = team_called(options.team) if options.team else None
    if chosen and vouched and chosen.slug not in vouched:
        raise Refused(f"The saved checkpoint is of the team {min(vouched)!r}, not of {chosen.slug!r}.")
    for slug in sorted(vouched - teams.keys()):
        yield Report(slug, Break(1, "the saved checkpoint is of this team, and the database doesn't have it"))
    for team in [chosen] if chosen else teams.values():
        yield verify_team(team, [each for each in saved if each["team"] == team.slug], key)
