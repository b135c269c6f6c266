"""Save the database and the keys in one file. The server may be running."""

import argparse
import os
from pathlib import Path
from typing import Any

from calibration.site import database
lazy from calibration.site.backups.saving import back_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.zip", help="a new file")


def run(options: argparse.Namespace) -> int:
    os.umask(0o077)
    database.require_folder()
    database.connect()
    print_heads(back_up(options.file))
    print(f"Saved {options.file}. It holds every team's data and the keys, so keep it as safe as the server.")
    return 0


def print_heads(heads: dict[str, list[Any]]) -> None:
    for team, (length, head) in heads.items():
        print(f"{team}: up to entry {length} with hash {head}")
