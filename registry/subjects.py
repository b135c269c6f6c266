"""A subject is a package of an app. It takes part in the site by having modules of the agreed names."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

APPS = ("registry", "labelling", "calibration")


@cache
def parts(name: str, app: str = "") -> list[ModuleType]:
    """Every subject's module of that name, such as `urls`, in one app or in all."""
    root = Path(__file__).parent.parent
    paths = [path for each in ([app] if app else APPS) for path in sorted(root.glob(f"{each}/*/{name}.py"))]
    return [import_module(f"{path.parts[-3]}.{path.parts[-2]}.{name}") for path in paths if path.parts[-2] != "site"]
