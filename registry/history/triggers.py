"""Database triggers that keep evidence as it was written. They follow from the model declarations."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

from registry.history.models import AppendOnly, Erasable

REFUSAL = "evidence is only added to"
_ERASED = ("content", "salt", "fingerprint")
"""They change once, in the statement that erases: the chain does not cover a fingerprint."""
_ERASED_IN_SQL = f"ARRAY{list(_ERASED)}"

_POSTGRES_FUNCTION = f"""
CREATE OR REPLACE FUNCTION keep_evidence() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND TG_ARGV[0] = 'erasable' THEN
        IF OLD.content IS NOT NULL AND NEW.content IS NULL AND NEW.salt IS NULL
            AND to_jsonb(NEW) - {_ERASED_IN_SQL} = to_jsonb(OLD) - {_ERASED_IN_SQL} THEN
            RETURN NEW;
        END IF;
    END IF;
    RAISE EXCEPTION '{REFUSAL}' USING ERRCODE = 'integrity_constraint_violation';
END $$
"""


def append_only_models() -> list[type[AppendOnly]]:
    return [model for model in apps.get_models() if issubclass(model, AppendOnly)]


def install_triggers(using: str = "default", **signal: Any) -> None:
    """Runs after every migration, since SQLite drops a table's triggers when it rebuilds the table."""
    database = connections[using]
    with transaction.atomic(using), database.cursor() as cursor:
        existing = database.introspection.table_names(cursor)
        statements = _postgres if database.vendor == "postgresql" else _sqlite
        for model in append_only_models():
            if (table := model._meta.db_table) in existing:
                for statement in list(statements(database, cursor, table, issubclass(model, Erasable))):
                    cursor.execute(statement)


def _postgres(database: BaseDatabaseWrapper, cursor: CursorWrapper, table: str, erasable: bool) -> Iterator[str]:
    action = f"EXECUTE FUNCTION keep_evidence('{'erasable' if erasable else 'fixed'}')"
    yield _POSTGRES_FUNCTION
    yield f'CREATE OR REPLACE TRIGGER keep_rows BEFORE UPDATE OR DELETE ON "{table}" FOR EACH ROW {action}'
    yield f'CREATE OR REPLACE TRIGGER keep_table BEFORE TRUNCATE ON "{table}" {action}'


def _sqlite(database: BaseDatabaseWrapper, cursor: CursorWrapper, table: str, erasable: bool) -> Iterator[str]:
    # REPLACE deletes the row in its way without firing a delete trigger, so the insert itself is refused.
    clashes = " OR ".join(_sqlite_clashes(cursor, table))
    refused = {"delete": f'DELETE ON "{table}"', "replace": f'INSERT ON "{table}" WHEN {clashes}'}
    if erasable:
        columns = [column.name for column in database.introspection.get_table_description(cursor, table)]
        fixed = ", ".join(f'"{name}"' for name in columns if name not in _ERASED)
        refused["update"] = f'UPDATE OF {fixed} ON "{table}"'
        erases = "OLD.content IS NOT NULL AND NEW.content IS NULL AND NEW.salt IS NULL AND NEW.id IS OLD.id"
        refused["rewrite"] = f'UPDATE ON "{table}" WHEN NOT ({erases})'
    else:
        refused["update"] = f'UPDATE ON "{table}"'
    for name, operation in refused.items():
        yield f'DROP TRIGGER IF EXISTS "{table}_no_{name}"'
        # To be able to ABORT, every bulk insert would have to keep a journal. The rows before a refused one are new.
        refusal = f"RAISE({'FAIL' if name == 'replace' else 'ABORT'}, '{REFUSAL}')"
        yield f'CREATE TRIGGER "{table}_no_{name}" BEFORE {operation} BEGIN SELECT {refusal}; END'


def _sqlite_clashes(cursor: CursorWrapper, table: str) -> Iterator[str]:
    """For each unique key, the condition under which a new row meets an old one."""
    yield f'EXISTS (SELECT 1 FROM "{table}" WHERE rowid = NEW.rowid)'
    indexes = cursor.execute(
        'SELECT name, partial, sql FROM pragma_index_list(%s) LEFT JOIN sqlite_master USING (name) WHERE "unique"',
        [table],
    ).fetchall()
    for index, partial, sql in indexes:
        key = cursor.execute("SELECT name FROM pragma_index_info(%s)", [index]).fetchall()
        same = " AND ".join(f'"{name}" = NEW."{name}"' for (name,) in key)
        if partial:
            covered = sql.split(" WHERE ", 1)[1]
            columns = cursor.execute("SELECT name FROM pragma_table_info(%s)", [table]).fetchall()
            new_row = ", ".join(f'NEW."{name}" AS "{name}"' for (name,) in columns)
            same += f" AND ({covered}) AND EXISTS (SELECT 1 FROM (SELECT {new_row}) WHERE {covered})"
        yield f'EXISTS (SELECT 1 FROM "{table}" WHERE {same})'
