"""Backing up one moment of the database, while others go on writing to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from calibration.site import home
from calibration.site.backups import tables
from calibration.site.backups.archive import Archive
from registry.errors import Refused

DEMO_MARK = "demo-loaded"


def back_up(path: Path) -> dict[str, list[Any]]:
    """Returns the heads of the histories that it holds."""
    with Archive.writing(path) as archive, _snapshot():
        loader = MigrationLoader(connection)
        migrations = sorted(loader.applied_migrations)
        if not set(migrations) <= set(loader.graph.nodes):
            raise Refused("The database is from a newer version. Back it up with that version.")
        if "registry_event" not in (found := tables.tables_at(migrations)):
            raise Refused(f"{settings.HOME} holds no data yet. Set {home.VARIABLE} or DATABASE_URL.")
        contents = {
            name: {"columns": list(tables.columns_of(table)), "rows": archive.add_table(name, tables.read(table))}
            for name, table in found.items()
        }
        heads = tables.heads(found)
        archive.add_keys(home.keys_in_use(settings.HOME))
        archive.add_manifest(
            version=version("judge-registry"),
            made=timezone.now(),
            demo=(settings.HOME / DEMO_MARK).exists(),
            heads=heads,
            migrations=migrations,
            tables=contents,
        )
    return heads


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            # Not `atomic`, which would take SQLite's one write lock.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
