"""The `judge-registry` command. Each module of `commands` that has a `run` is one; other names go to Django."""

import argparse
import atexit
import gc
import importlib
import os
import pkgutil
import sys
from importlib.metadata import version
from types import ModuleType

lazy import django
lazy from django.core.management import execute_from_command_line, get_commands

from calibration.site import commands
from registry.memory import with_rare_cycle_collection

BAD_INPUT = 2


@with_rare_cycle_collection()
def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Or Python would search all that is loaded for cycles, only to exit.
    atexit.register(gc.freeze)
    # Its threads spin while they wait, on processors that the other processes need, and the matrices are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "calibration.site.settings")
    if arguments in ([], ["help"]):
        arguments = ["--help"]
    name = "" if arguments[0].startswith("-") else arguments[0]
    try:
        if found := _commands(name):
            options = _parser(found).parse_args(arguments)
            return options.run(options)
        _hand_to_django(arguments)
        return 0
    except BrokenPipeError:
        return 0
    except (ValueError, OSError) as error:
        said = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else error
        print(f"judge-registry: {said}", file=sys.stderr)
        return BAD_INPUT


def _hand_to_django(arguments: list[str]) -> None:
    django.setup()
    # Django would suggest `runserver`, and exit with the 1 that means "broken" or "not trusted" here.
    if arguments[0] not in (*get_commands(), "help"):
        raise ValueError(f"There is no command “{arguments[0]}”. `judge-registry --help` lists them.")
    execute_from_command_line(["judge-registry", *arguments])


def _commands(only: str) -> dict[str, ModuleType]:
    """Given a name, this imports no other command, so that each starts quickly."""
    names = [module.name for module in pkgutil.iter_modules(commands.__path__) if only in ("", module.name)]
    modules = {name: importlib.import_module(f"{commands.__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}


def _parser(modules: dict[str, ModuleType]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="judge-registry", description="Measure LLM judges against people.")
    parser.add_argument("--version", action="version", version=version("judge-registry"))
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in modules.items():
        command = choices.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
