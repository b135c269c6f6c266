"""Export a team's history and evidence as a bundle, which `verify` checks with no server."""

import argparse
from pathlib import Path
from tempfile import NamedTemporaryFile

from calibration.site import database
from registry.errors import Refused
lazy from calibration.audit.exporting import Export, command_line_auditor
lazy from registry.teams.services import team_called


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("team", help="the team, as in its address")
    add("-o", "--output", type=Path, required=True, metavar="FILE.zip", help="the file to write")
    add("--no-text", action="store_true", help="leave out items' text, notes, prompts and replies")


def run(options: argparse.Namespace) -> int:
    database.open_existing()
    team, output = team_called(options.team), options.output
    if output.is_dir() or not output.parent.is_dir():
        raise Refused(f"{output} can't be written. Give a file's name in a folder that exists.")
    # A draft beside it, so that a failure leaves neither half a bundle nor a gap where an older one was.
    with NamedTemporaryFile(dir=output.parent, delete=False) as draft:
        try:
            export = Export(command_line_auditor(team), text=not options.no_text)
            draft.writelines(export.pieces())
            draft.flush()
            Path(draft.name).replace(output)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    print(f"Wrote {output}, up to entry {export.checkpoint['length']} with hash {export.checkpoint['head']}")
    return 0
