"""A table's first values, column by column."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from labelling.tables.cells import as_text
from labelling.tables.clues import Column
from labelling.tables.errors import TableError, shortened
from labelling.tables.limits import is_plain
from labelling.tables.mapping import position
from labelling.tables.table import Table
from labelling.tables.words import is_outcome
from registry.rubrics.scales import Scale

SAMPLE_ROWS = 300


def survey(table: Table) -> dict[str, list[str]]:
    """Up to three short, distinct values of each column."""
    return {
        header: list(dict.fromkeys(map(shortened, islice(dict.fromkeys(values), 10))))[:3]
        for header, values in first_values(table, table.headers, SAMPLE_ROWS).items()
    }


def sample_columns(table: Table, scale: Scale | None = None) -> dict[str, Column]:
    values = first_values(table, list(filter(is_plain, table.headers)), SAMPLE_ROWS)
    return {header: Column(header, found, scale) for header, found in values.items()}


def first_values(table: Table, columns: Sequence[str], rows: int) -> dict[str, list[str]]:
    exact = {header: at for at, header in enumerate(table.headers)}
    positions = {column: exact[column] if column in exact else position(table.headers, column) for column in columns}
    values: dict[str, list[str]] = {column: [] for column in columns}
    # A faulty row is reported by the import itself.
    with suppress(TableError):
        for _, cells in islice(table.rows(), rows):
            for column, at in positions.items():
                if (text := as_text(cells[at]).strip()) and not (text[0] == "(" and is_outcome(text)):
                    values[column].append(text)
    return values
