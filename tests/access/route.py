"""How a subject declares who may use its routes. The roles are spelt out, apart from the product's own table."""

from collections.abc import Callable
from dataclasses import dataclass

MANAGE = frozenset({"owner"})
EDIT = MANAGE | {"maintainer"}
READ = EDIT | {"auditor"}
LABEL = EDIT | {"reviewer", "labeller"}
MEMBERS = READ | LABEL
SIGNED_IN = MEMBERS | {"outsider"}
ANYONE = SIGNED_IN | {"anonymous"}
NOBODY = frozenset()

METHODS = ("get", "post", "put", "patch", "delete")


def _nothing(world):
    return {}


@dataclass(frozen=True)
class Route:
    """A URL's name, and for each method that it takes, who gets past the door: a page, a redirect or a 400."""

    name: str
    at: Callable = _nothing
    """Gives the address's arguments for a world, apart from team and project."""
    get: frozenset | None = None
    post: frozenset | None = None
    put: frozenset | None = None
    patch: frozenset | None = None
    delete: frozenset | None = None
    query: Callable = _nothing
    data: Callable = _nothing
    refusals: tuple[int, ...] = ()
    """What the others get, where that isn't 403 for a member and 404 for an outsider."""
    own_affair: bool = False
    """It changes only the caller's own account, which even an auditor may do."""
    secret_address: bool = False
    """The address is itself a key, so it works for whoever holds it."""

    @property
    def methods(self):
        return {method: who for method in METHODS if (who := getattr(self, method)) is not None}


def form(name, who, at=_nothing, **more):
    return Route(name, at, get=who, post=who, **more)


def named_endpoints(name, at, read=READ):
    """The routes of a `NamedEndpoint`."""
    return [Route(f"api-{name}-list", get=read, post=EDIT), Route(f"api-{name}-detail", at, get=read, patch=EDIT)]


def version_endpoints(name, at, read=READ):
    """The routes of a `VersionEndpoint`."""
    return [
        Route(f"api-{name}-list", at, get=read, post=EDIT),
        Route(f"api-{name}-detail", first(at), get=read),
        Route(f"api-{name}-changes", first(at), get=read),
    ]


def first(at):
    return lambda world: at(world) | {"number": 1}
