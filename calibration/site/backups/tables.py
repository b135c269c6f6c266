"""Any model's rows as plain values and back, the same on every database."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_iso_string

Table = type[models.Model]
Convert = Callable[[Any], Any]

# JSON has no bytes, no infinity and no exact decimals.
_AS_TEXT: dict[str, Convert] = {
    "BinaryField": lambda value: b64encode(value).decode(),
    "DecimalField": str,
    "DurationField": duration_iso_string,
    "FloatField": repr,
}


def tables_at(migrations: Iterable[tuple[str, str]]) -> dict[str, Table]:
    """Every table as those migrations leave it, so that a backup outlives the version that made it."""
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    found = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.managed and not model._meta.proxy}


def columns_of(table: Table) -> dict[str, Any]:
    return {str(field.column): field for field in table._meta.local_concrete_fields if not field.generated}


def read(table: Table) -> Iterator[list[list[Any]]]:
    fields = list(columns_of(table).values())
    rows = table._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    converters = [_AS_TEXT.get(field.get_internal_type()) for field in fields]
    return _converted(table, rows.iterator(_batch_size(table)), converters)


def write(table: Table, columns: list[str], rows: Iterator[list[Any]]) -> None:
    """Not `bulk_create`, which would stamp rows with the present time where a field asks for it."""
    database = connections[DEFAULT_DB_ALIAS]
    quote, fields = database.ops.quote_name, columns_of(table)
    target = f"{quote(table._meta.db_table)} ({', '.join(map(quote, columns))})"
    with database.cursor() as cursor:
        for batch in _converted(table, rows, [_stored(fields[column], database) for column in columns]):
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", batch)


def _stored(field: Any, database: Any) -> Convert | None:
    if isinstance(field, models.BinaryField):
        return b64decode
    if isinstance(field, models.CharField | models.TextField | models.IntegerField):
        return None
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _converted(table: Table, rows: Iterator[Any], converters: list[Convert | None]) -> Iterator[list[list[Any]]]:
    needed = [(place, convert) for place, convert in enumerate(converters) if convert]
    while batch := list(map(list, islice(rows, _batch_size(table)))):
        for row in batch:
            for place, convert in needed:
                if row[place] is not None:
                    row[place] = convert(row[place])
        yield batch


def _batch_size(table: Table) -> int:
    """Rows of bytes are pieces of files, and large."""
    return 4 if any(isinstance(field, models.BinaryField) for field in table._meta.fields) else 1000


def heads(tables: dict[str, Table]) -> dict[str, list[Any]]:
    """Each team's history as its length and last hash."""
    events = tables["registry_event"]._base_manager.order_by("-number").values_list("number", "hash")
    teams = tables["registry_team"]._base_manager.order_by("slug").values_list("slug", "pk")
    return {slug: list(events.filter(team=pk).first() or (0, "")) for slug, pk in teams}
