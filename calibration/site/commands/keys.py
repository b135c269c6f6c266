"""Print the installation's keys as environment variables. They are secrets."""

import argparse
from pathlib import Path

from calibration.site import home
from calibration.site.backups.archive import Archive
from registry.errors import Refused


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--new", action="store_true", help="make keys for a new installation, and store nothing")
    source.add_argument("--backup", type=Path, metavar="FILE", help="print the keys of this backup")


def run(options: argparse.Namespace) -> int:
    folder = home.home_folder(create=False)
    if options.new:
        keys = {name: home.new_key() for name in home.KEY_NAMES}
    elif options.backup:
        with Archive.reading(options.backup) as archive:
            keys = archive.keys()
    elif not (keys := home.keys_in_use(folder)):
        raise Refused(f"{folder} holds no keys. For a new installation, run `judge-registry keys --new`.")
    for name, key in keys.items():
        print(f"{home.key_variable(name)}={key}")
    return 0
