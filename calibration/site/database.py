"""Getting a command's database ready. Django loads late, so that `--help` and `compare` start without it."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path

lazy import django
lazy from django.apps import apps
lazy from django.conf import settings
lazy from django.core.management import call_command
lazy from django.core.management.sql import emit_post_migrate_signal
lazy from django.db import OperationalError, connection
lazy from django.db.migrations.executor import MigrationExecutor
lazy from django.db.migrations.loader import MigrationLoader

from calibration.site.home import VARIABLE, home_folder, is_shared
from registry.errors import Refused
lazy from registry.history.triggers import install_triggers
lazy from registry.teams.models import Team, User


def connect() -> None:
    if os.environ.get("DATABASE_URL", "").startswith("postgres") and not find_spec("psycopg"):
        raise Refused("PostgreSQL needs its driver. Install Judge Registry with the extra `postgres`.")
    if is_shared() and not find_spec("redis"):
        raise Refused("Redis needs its client. Install Judge Registry with the extra `redis`.")
    django.setup()
    try:
        connection.ensure_connection()
    except (OperationalError, sqlite3.DatabaseError) as error:
        raise Refused(f"The database can't be opened: {error}") from error


def require_folder() -> None:
    """Starting Django would fill a mistyped folder with new keys and a database."""
    folder = home_folder(create=False)
    if not (folder.is_dir() or os.environ.get("DATABASE_URL")):
        raise Refused(f"There is no folder {folder}. Run `judge-registry serve`, or set {VARIABLE}.")


def open_existing() -> None:
    """For the commands that use an installation, and must not make or upgrade one."""
    require_folder()
    connect()
    applied, pending = migration_state()
    if pending and is_shared():
        raise Refused("The database is empty, or from an older version. Run `judge-registry migrate` first.")
    if not applied:
        raise Refused(f"{settings.HOME} holds no data yet. Run `judge-registry serve`, or set {VARIABLE}.")
    if pending:
        raise Refused("The database is from an older version. Run `judge-registry serve`, which upgrades it.")


def upgrade() -> None:
    applied, pending = migration_state()
    if applied and pending and connection.vendor == "sqlite":
        backup = _back_up(connection.connection, settings.HOME / "backups")
        print(f"Upgrading the database. The old one is kept as {backup}", flush=True)
    if not applied:
        create_tables()
    elif pending:
        call_command("migrate", verbosity=0, interactive=False)
    else:
        # An earlier start may have been killed between its last migration and this step.
        install_triggers()
    call_command("createcachetable", verbosity=0)


def create_tables() -> None:
    """An empty database gets today's tables in one transaction. Replaying the migrations takes ten times as long."""
    executor = MigrationExecutor(connection)
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for app, name in executor.loader.graph.nodes:
            executor.recorder.record_applied(app, name)
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def holds_real_data() -> bool:
    if Team._meta.db_table not in connection.introspection.table_names():
        return False
    return Team.objects.filter(is_demo=False).exists() or (User.objects.exists() and not Team.objects.exists())


def migration_state() -> tuple[bool, bool]:
    """Whether any migration has been applied, and whether any is still to be."""
    loader = MigrationLoader(connection)
    applied = set(loader.applied_migrations)
    return bool(applied), not applied.issuperset(loader.graph.nodes)


def _back_up(database: sqlite3.Connection, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    draft = folder / "unfinished"
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as copy:
        database.backup(copy)
    return draft.rename(folder / f"registry-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite3")
