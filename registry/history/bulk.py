"""Inserting many rows at once, several times faster than the ORM can."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, count, repeat
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL

from registry.history.canonical import canonical

_LOOKUP_SIZE = 10_000
_ROWS_PER_STATEMENT = 100
_ROWS_WORTH_PLANNING = 1000


def reserve_ids(model: type[models.Model], wanted: int) -> list[int]:
    """Ids for rows that this transaction inserts next."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)", [table, wanted]
            )
            return [row[0] for row in cursor.fetchall()]
        # SQLite has one writer at a time, so nobody else can take these.
        cursor.execute(f"SELECT coalesce(max(id), 0) FROM {connection.ops.quote_name(table)}")
        last = cursor.fetchone()[0]
    return list(range(last + 1, last + 1 + wanted))


def with_defaults(model: type[models.Model], columns: dict[str, Any]) -> dict[str, Any]:
    return {
        field.attname: field.get_default() for field in model._meta.concrete_fields if not field.primary_key
    } | columns


def row_count(columns: dict[str, Any]) -> int:
    lengths = {len(values) for values in columns.values() if isinstance(values, list)}
    (length,) = lengths
    return length


def rows_of(columns: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    return zip(*(values if isinstance(values, list) else repeat(values) for values in columns), strict=False)


def moment(at: datetime) -> str:
    """A time in UTC, as a column's value. Django's connections are in UTC, and it stores no zone in SQLite."""
    return at.isoformat(" ").removesuffix("+00:00")


def insert_columns(model: type[models.Model], **columns: Any) -> None:
    """In a transaction, insert rows given by column: a list holds a value for each, anything else is that of all."""
    if not (length := row_count(columns)):
        return
    columns = with_defaults(model, columns)
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows_of(columns.values()):
                    copy.write_row(row)
        else:
            _insert_into_sqlite(cursor, target, length, list(columns.values()))


def tell_planner(model: type[models.Model], added: int) -> None:
    """After adding the rows of a new set, version or record.

    PostgreSQL takes an id that its statistics lack for a single row, and joins such rows in quadratic time. Autovacuum
    comes too late for the next page, and not at all while the new rows are under a tenth of their table.
    """
    if connection.vendor != "postgresql" or added < _ROWS_WORTH_PLANNING:
        return
    quote = connection.ops.quote_name
    short = [str(field.column) for field in model._meta.concrete_fields if not isinstance(field, models.TextField)]
    with connection.cursor() as cursor:
        # The lock lasts until the commit, so waiting for another team's could deadlock.
        cursor.execute(f"ANALYZE (SKIP_LOCKED) {quote(model._meta.db_table)} ({', '.join(map(quote, short))})")


def _insert_into_sqlite(cursor: Any, target: str, length: int, columns: list[Any]) -> None:
    """Many rows a statement, with a value that all share bound once.

    `OR FAIL` leaves undoing a failure to the transaction. Else each statement would first copy every page it changes.
    """
    columns = [values[0] if _is_uniform(values) else values for values in columns]
    lists = [values for values in columns if isinstance(values, list)]
    shared = [value for value in columns if not isinstance(value, list)]

    def statement(size: int) -> str:
        once, each = count(1), count(len(shared) + 1, size)
        firsts = [(next(each), 1) if isinstance(values, list) else (next(once), 0) for values in columns]
        rows = (",".join(f"?{first + step * row}" for first, step in firsts) for row in range(size))
        return f"INSERT OR FAIL INTO {target} VALUES ({'),('.join(rows)})"

    def insert(starts: range) -> None:
        size = starts.step
        batches = ([*shared, *chain.from_iterable(values[at : at + size] for values in lists)] for at in starts)
        if starts:
            cursor.executemany(statement(size), batches)

    # Parsing a long statement takes as long as inserting its rows several times, so a few rows go one by one.
    whole = length - length % _ROWS_PER_STATEMENT if length >= 5 * _ROWS_PER_STATEMENT else 0
    insert(range(0, whole, _ROWS_PER_STATEMENT))
    insert(range(whole, length))


def _is_uniform(values: Any) -> bool:
    return isinstance(values, list) and values == [values[0]] * len(values)


def in_batches[T](values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Slices that are short enough for one `IN (...)`."""
    for start in range(0, len(values), _LOOKUP_SIZE):
        yield values[start : start + _LOOKUP_SIZE]


def among(values: Sequence[int] | Sequence[str]) -> RawSQL:
    """For `column__in=`: any number of values as one parameter, which the ORM need not prepare one by one."""
    if connection.vendor == "postgresql" and values:
        return RawSQL(f"SELECT unnest(%s::{'text' if isinstance(values[0], str) else 'bigint'}[])", [list(values)])
    return RawSQL("SELECT value FROM json_each(%s)", [canonical(values)]) if values else RawSQL("NULL", [])


def look_up(rows: models.QuerySet[Any, Any], column: str, values: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """The rows of a `values_list` that hold one of the values in a listed, indexed column. Some may come twice."""
    if connection.vendor == "postgresql":
        yield from rows.filter(**{f"{column}__in": among(values)}).iterator()
        return
    # For `IN`, SQLite first sorts the values into an index, which takes five times as long as looking them up.
    sql, parameters = rows.query.sql_with_params()
    join = f'SELECT found.* FROM json_each(%s) AS wanted CROSS JOIN ({sql}) AS found ON found."{column}" = wanted.value'
    with connection.cursor() as cursor:
        yield from cursor.execute(join, [canonical(values), *parameters])


def replace_values(model: type[models.Model], column: str, pairs: Sequence[tuple[Any, Any]]) -> None:
    """For each (new, old), set an indexed column to the new value wherever it has the old."""
    table, column = connection.ops.quote_name(model._meta.db_table), connection.ops.quote_name(column)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {column} = %s WHERE {column} = %s", pairs)
