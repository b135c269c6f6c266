"""Rows as CSV, XLSX or JSON Lines, a piece at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import orjson

from calibration.exports import xlsx
from labelling.tables.exported import flat_cell

Batches = Iterable[list[list[Any]]]
"""A cell is text, a number, or a nested value. None is a field that the item doesn't have."""


class Format(NamedTuple):
    name: str
    content_type: str
    write: Callable[[list[str], Batches], Iterable[bytes]]
    most_rows: int | None = None


def _csv(headers: list[str], batches: Batches) -> Iterator[bytes]:
    # Without the mark, Excel takes UTF-8 for a legacy encoding.
    yield "\ufeff".encode()
    for rows in chain([[headers]], batches):
        yield "".join(
            [",".join(["" if cell == "" else _csv_cell(cell) for cell in row]) + "\r\n" for row in rows]
        ).encode()


def _csv_cell(value: Any) -> str:
    """All text is quoted, so that a reader that splits on semicolons is less apt to find a formula inside it."""
    text = flat_cell(value).replace('"', '""')
    return text if type(value) in (int, float) else f'"{text}"'


def _json_lines(headers: list[str], batches: Batches) -> Iterator[bytes]:
    for rows in batches:
        objects = ({name: cell for name, cell in zip(headers, row, strict=True) if cell is not None} for row in rows)
        yield b"".join([orjson.dumps(each, option=orjson.OPT_APPEND_NEWLINE) for each in objects])


FORMATS = {
    "csv": Format("CSV", "text/csv; charset=utf-8", _csv),
    "xlsx": Format("XLSX", xlsx.CONTENT_TYPE, xlsx.write, xlsx.MOST_ROWS),
    "jsonl": Format("JSON Lines", "application/jsonl", _json_lines),
}
