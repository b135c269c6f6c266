"""The `judge-registry` command. Anything that isn't listed here goes to Django's own commands."""

import argparse
import importlib
import os
import sys
from importlib.metadata import version

COMMANDS = ["serve", "compare", "token", "link", "verify"]
BAD_INPUT = 2


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "calibration.site.settings")
    name = arguments[0] if arguments else ""
    if name and name not in COMMANDS and not name.startswith("-"):
        from django.core.management import execute_from_command_line

        execute_from_command_line(["judge-registry", *arguments])
        return 0
    options = _parser([name] if name in COMMANDS else COMMANDS).parse_args(arguments)
    try:
        return options.run(options)
    except BrokenPipeError:
        return 0
    except (ValueError, OSError) as error:
        print(f"judge-registry: {error}", file=sys.stderr)
        return BAD_INPUT


def _parser(names: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="judge-registry", description="Measure LLM judges against people.")
    parser.add_argument("--version", action="version", version=version("judge-registry"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in names:
        module = importlib.import_module(f"calibration.site.commands.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
