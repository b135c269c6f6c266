"""XLSX workbooks: choosing the sheet, and turning its cells into the text that a CSV would hold."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

lazy from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from labelling.tables.cells import TOO_LONG, Records, number_text
from labelling.tables.errors import SheetChoice, TableError, listed, quoted
from labelling.tables.layout import holds_table
from labelling.tables.limits import LONGEST_CELL, MOST_SHEET_CELLS, MOST_UNZIPPED_BYTES
from registry.rubrics.scales import fold

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""c\s(?:[^<>]{0,200}\s)?r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]{0,200}>(?!</)""")
_CHUNK_BYTES = 1 << 22


class Sheet(NamedTuple):
    name: str
    records: Records
    choices: list[str]
    """The name of every sheet that is not empty."""


def is_zip(data: bytes) -> bool:
    return data.startswith(_ZIP)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def open_sheet(data: bytes, wanted: str) -> Sheet:
    """The named sheet, or the only visible one that holds a table."""
    if data.startswith(_OLD_OFFICE):
        raise TableError("The file is an old .xls workbook, or has a password. Save it as XLSX with no password.")
    filled, tables = [], []
    chosen: dict[str, Records] = {}
    with _damage_reported():
        _check_archive(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            cells = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if cells.start is None:
                continue
            filled.append(about.name)
            records = partial(_records, cells)
            if about.visible == SheetVisibleEnum.Visible and holds_table(records):
                tables.append(about.name)
            # Only a sheet that may be read stays in memory.
            if fold(about.name) == fold(wanted) if wanted else about.name in (filled[0], *islice(tables, 1)):
                chosen[about.name] = records
    if not filled:
        raise TableError("The workbook is empty. Put a header row and the rows on one sheet.")
    if not chosen:
        raise TableError(
            f"The workbook has no sheet {quoted(wanted)} with anything on it. Choose from {listed(filled)}."
        )
    if not wanted and len(tables or filled) > 1:
        raise SheetChoice(tables or filled)
    name, found = chosen.popitem()
    return Sheet(name, found, filled)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except TableError, KeyboardInterrupt, SystemExit:
        raise
    # A panic in the library's Rust arrives as a BaseException, and zipfile has a dozen errors of its own.
    except BaseException as error:
        raise TableError(
            "The file is damaged, or is an archive and not an XLSX workbook. Save it again as XLSX or CSV."
        ) from error


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in map(str.lower, archive.namelist()):
            raise TableError("The file is an archive, but not an XLSX workbook. Unpack it, or save it as XLSX or CSV.")
        if sum(part.file_size for part in archive.infolist()) > MOST_UNZIPPED_BYTES:
            raise TableError(f"The workbook unpacks to more than {MOST_UNZIPPED_BYTES >> 20:,} MB. Split it.")
        for part in archive.infolist():
            if part.filename.lower().endswith(".xml") and "sharedstrings" not in part.filename.lower():
                with archive.open(part) as xml:
                    _check_area(xml)


def _check_area(xml: IO[bytes]) -> None:
    """The library allots the whole rectangle up to the farthest value, and ends the process if it can't."""
    last_column, last_row, tail = b"A", 1, b""
    while chunk := xml.read(_CHUNK_BYTES):
        if places := _FILLED_CELL.findall(tail + chunk):
            last_column = max({last_column, *(column.upper() for column, _ in places)}, key=_column_number)
            last_row = max(last_row, *(int(row) for _, row in places))
        tail = chunk[-512:]
        if _column_number(last_column) * last_row > MOST_SHEET_CELLS:
            raise TableError(
                f"A sheet reaches column {last_column.decode()} and row {last_row:,}, which is more than "
                f"{MOST_SHEET_CELLS:,} cells. Delete stray cells far from the table, or split it."
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _records(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    margin = [""] * sheet.start[1]
    for number, values in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        if max(map(len, cells), default=0) > LONGEST_CELL:
            raise TableError(f"Row {number}: {TOO_LONG}")
        yield number, margin + cells


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return number_text(value)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    # An error such as #N/A keeps its text, so that it is never taken for an empty cell.
    return str(value.value)
