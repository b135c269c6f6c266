"""Load a backup into an empty data folder or database, SQLite or PostgreSQL."""

import argparse
import os
from contextlib import nullcontext
from pathlib import Path

from calibration.site import database, home
from calibration.site.backups.archive import Archive
from calibration.site.commands.backup import print_heads
lazy from calibration.site.backups.restoring import restore


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.zip", help="what `backup` made")


def run(options: argparse.Namespace) -> int:
    os.umask(0o077)
    folder = home.home_folder(create=not home.is_shared())
    with Archive.reading(options.file) as archive, home.sole_server(folder) if folder.is_dir() else nullcontext():
        keys_before = home.keys_in_use(folder)
        database.connect()
        print_heads(restore(archive, keys_before))
    print("Restored. `judge-registry verify` checks every entry.")
    return 0
