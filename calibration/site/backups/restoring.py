"""Loading a backup into a database that nobody uses yet. Its rows arrive together or not at all."""

import os
import time
from typing import Any

from django.conf import settings
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from calibration.site import database, home
from calibration.site.backups import tables
from calibration.site.backups.archive import Archive
from calibration.site.backups.saving import DEMO_MARK
from registry.errors import Refused
from registry.jobs.services import release_jobs
from registry.teams.models import User


def restore(archive: Archive, keys_before: dict[str, str]) -> dict[str, list[Any]]:
    """Returns the heads of the restored histories. `keys_before` leaves out the keys that starting Django made."""
    manifest, keys = archive.manifest(), archive.keys()
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise Refused(
            f"This database is in use, and a restore overwrites nothing. "
            f"Set {home.VARIABLE} to an empty folder, or DATABASE_URL to an empty database."
        )
    _check_environment(keys)
    found = _make_tables(manifest)
    _store_keys(keys, keys_before)
    with transaction.atomic(), connection.cursor() as cursor:
        for name in found:
            # `migrate` leaves a few rows, such as the first user's link.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
        for name, table in found.items():
            _load(archive, table, **manifest["tables"][name])
        for statement in connection.ops.sequence_reset_sql(no_style(), list(found.values())):
            cursor.execute(statement)
        if tables.heads(found) != manifest["heads"]:
            raise Refused("The backup's histories don't end where its manifest says. Nothing was restored.")
    database.upgrade()
    release_jobs()
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")
    if manifest["demo"] and settings.HOME.is_dir():
        (settings.HOME / DEMO_MARK).touch()
    return manifest["heads"]


def _check_environment(keys: dict[str, str]) -> None:
    for name, key in keys.items():
        # Another session key only signs people out.
        if name != "session" and (os.environ.get(home.key_variable(name)) or key) != key:
            raise Refused(
                f"{home.key_variable(name)} is not the backup's key. `judge-registry keys --backup FILE` prints that."
            )


def _make_tables(manifest: dict[str, Any]) -> dict[str, tables.Table]:
    executor = MigrationExecutor(connection)
    wanted = [(app, name) for app, name in manifest["migrations"]]
    other_version = Refused(f"The backup's tables are unknown to this version. It is from {manifest['version']}.")
    if not set(wanted) <= set(executor.loader.graph.nodes):
        raise other_version
    if not set(executor.loader.applied_migrations) <= set(wanted):
        raise Refused("This database has newer tables than the backup. Restore into one that was never migrated.")
    found = tables.tables_at(wanted)
    saved = {name: set(table["columns"]) for name, table in manifest["tables"].items()}
    if saved != {name: set(tables.columns_of(table)) for name, table in found.items()}:
        raise other_version
    if not executor.loader.applied_migrations and set(wanted) == set(executor.loader.graph.nodes):
        database.create_tables()
    else:
        executor.migrate([node for node in wanted if _is_last(node, wanted, executor)])
    return found


def _is_last(node: tuple[str, str], wanted: list[tuple[str, str]], executor: MigrationExecutor) -> bool:
    """Given an applied migration with later ones in its app, Django would undo those."""
    later = executor.loader.graph.node_map[node].children
    return not any(child.key in wanted and child.key[0] == node[0] for child in later)


def _store_keys(keys: dict[str, str], before: dict[str, str]) -> None:
    for name, key in keys.items():
        if os.environ.get(home.key_variable(name)):
            continue
        path = settings.HOME / f"{name}.key"
        if before.get(name, key) != key:
            path.rename(path.with_suffix(f".key.replaced-{time.time_ns()}"))
        with path.open("w") as file:
            file.write(key)
            file.flush()
            os.fsync(file.fileno())


def _load(archive: Archive, table: tables.Table, columns: list[str], rows: int) -> None:
    name = table._meta.db_table
    try:
        tables.write(table, columns, archive.rows(name))
    except DatabaseError as error:
        raise Refused(f"A row of {name} doesn't fit this database, so nothing was restored: {error}") from None
    if (count := table._base_manager.count()) != rows:
        raise Refused(f"The backup has {count:,} of the {rows:,} rows of {name}. Nothing was restored.")
