from tests.access.route import (
    ANYONE,
    EDIT,
    MANAGE,
    Route,
    form,
)
from tests.making import import_rows, rows_of


def furnish(world):
    rows = rows_of((1, "pass", None), start=9, answer=world.marker)
    world.unconfirmed = import_rows(world.owner, world.set, rows, dry_run=True)


def at_import(world):
    return {"pk": world.unconfirmed.pk}


def into_set(world):
    return {"project": f"{world.team.slug}/{world.project.slug}", "set": world.set.slug}


# An import is open to its uploader alone, who is the owner here.
ROUTES = [
    Route("admin:index", get=EDIT | {"outsider"}),
    Route("admin:login", get=ANYONE),
    Route("admin:logout", get=ANYONE),
    form("admin:upload", EDIT | {"outsider"}),
    form("admin:upload", EDIT, query=into_set),
    form("admin:import", MANAGE, at_import, refusals=(404,)),
    form("admin:import-columns", MANAGE, at_import, refusals=(404,)),
    Route("admin:import-cancel", at_import, post=MANAGE, refusals=(404,)),
    Route("api-imports-list", get=EDIT, post=EDIT),
    Route("api-imports-detail", at_import, get=MANAGE, delete=MANAGE, refusals=(403, 404)),
    Route("api-imports-confirm", at_import, post=MANAGE, refusals=(403, 404)),
]
