"""One table from any supported file, recognised by its content."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from labelling.tables.cells import Cell, Records, is_blank
from labelling.tables.delimited import delimited_records
from labelling.tables.errors import SheetChoice, TableError, quoted
from labelling.tables.json_rows import is_json, json_records
from labelling.tables.layout import Layout, check_size, column_names, find_layout
from labelling.tables.limits import MOST_BYTES, MOST_ROWS
from labelling.tables.text import Text
from labelling.tables.workbook import is_workbook, open_sheet
from registry.history.canonical import sha256

__all__ = ["Cell", "SheetChoice", "Table", "TableError", "read_table"]


@dataclass
class Table:
    data: bytes = field(repr=False)
    records: Records = field(repr=False)
    layout: Layout
    nested: bool = False
    """Whether the format has lists of its own. In the others, a cell may spell one out."""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    headers: list[str] = field(init=False)

    def __post_init__(self) -> None:
        _, header, used = self.layout
        check_size(0, len(used))
        self.headers = column_names([header[position] for position in used], used)

    @cached_property
    def digest(self) -> str:
        """Tells this file and sheet from any other."""
        return sha256((sha256(self.data) + self.sheet).encode())

    def rows(self) -> Iterator[tuple[int, list[Cell]]]:
        """Each row that is not empty, with its number as the user sees it, and one cell for each header."""
        header_row, header, used = self.layout
        width, has_gaps = len(header), len(used) < len(header)
        # Joined files repeat their header.
        repeated = header if width > 1 and not self.nested else None
        count = 0
        for number, cells in self.records():
            if number <= header_row or cells == repeated:
                continue
            if len(cells) != width:
                cells = _fitted(number, cells, width)
            if has_gaps:
                cells = [cells[position] for position in used]
            for cell in cells:
                if not is_blank(cell):
                    break
            else:
                continue
            if (count := count + 1) > MOST_ROWS:
                check_size(count, 0)
            yield number, cells


def read_table(data: bytes, name: str, sheet: str = "") -> Table:
    """Open a CSV, TSV, XLSX, JSON or JSON Lines file. Its name serves only in messages."""
    subject = f"The file {quoted(name)}" if name else "The file"
    if not data:
        raise TableError(f"{subject} is empty. It needs a header row, and one row for each item.")
    if len(data) > MOST_BYTES:
        raise TableError(f"{subject} is larger than {MOST_BYTES >> 20} MB. Split it.")
    if is_workbook(data):
        found = open_sheet(data, sheet)
        return Table(data, found.records, find_layout(found.records), sheet=found.name, sheets=found.choices)
    text = Text(data)
    if is_json(text):
        keys, records = json_records(text)
        if not keys:
            raise TableError(f"{subject} has no rows. It needs one JSON object for each item.")
        return Table(data, records, Layout(0, keys, list(range(len(keys)))), nested=True)
    records = delimited_records(text)
    return Table(data, records, find_layout(records))


def _fitted(number: int, cells: list[Cell], width: int) -> list[Cell]:
    if not all(map(is_blank, cells[width:])):
        raise TableError(
            f"Row {number} has {len(cells)} cells, but the header has {width}. "
            "Put quotes around any cell that holds the separator, or name the extra column."
        )
    return cells[:width] + [""] * (width - len(cells))
