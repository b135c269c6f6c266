"""The one table that every file becomes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from labelling.tables.cells import Cell, Records, is_blank
from labelling.tables.errors import TableError, listed
from labelling.tables.layout import TOTAL_WORDS, Layout, check_size, column_names, is_total, is_units
from labelling.tables.limits import MOST_ROWS
from labelling.tables.mapping import Mapping
from registry.history.canonical import sha256


@dataclass
class Table:
    data: bytes = field(repr=False)
    records: Records = field(repr=False)
    layout: Layout
    nested: bool = False
    """Whether the format has lists of its own. In the others, a cell may spell one out."""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    source: str = ""
    """The tool or shape that was recognised, as in "a promptfoo export". Empty for a plain table."""
    declared: Mapping | None = None
    """The roles that the source itself gives."""
    undeclared: list[str] = field(default_factory=list)
    """Beside those, the columns whose roles are to be guessed."""
    unassigned: list[str] = field(default_factory=list)
    """Columns of answers that are left to the user: a person's or a model's, or to one question of several."""
    headers: list[str] = field(init=False)

    def __post_init__(self) -> None:
        _, header, used = self.layout
        check_size(0, len(used))
        self.headers = column_names([header[position] for position in used], used)

    @property
    def remark(self) -> str:
        """What to tell the user about how the file was read."""
        read = f"The file was read as {self.source}." if self.source else ""
        asked = f"Say whether each of these is a person, a judge or neither: {listed(self.unassigned)}."
        return f"{read} {asked}".lstrip() if self.unassigned else read

    @cached_property
    def digest(self) -> str:
        """Tells this file and sheet from any other."""
        return sha256((sha256(self.data) + self.sheet).encode())

    def rows(self) -> Iterator[tuple[int, list[Cell]]]:
        """Each row that is not empty, with its number as the user sees it, and one cell for each header."""
        return self._filled_rows() if self.nested else _without_margins(self._filled_rows())

    def _filled_rows(self) -> Iterator[tuple[int, list[Cell]]]:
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


def _without_margins(rows: Iterator[tuple[int, list[Cell]]]) -> Iterator[tuple[int, list[Cell]]]:
    """Leave out a spreadsheet's row of units at the top, and its totals at the foot."""
    totals = []
    for place, row in enumerate(rows):
        if isinstance(opening := row[1][0], str) and opening in TOTAL_WORDS and is_total(row[1]):
            totals.append(row)
        elif place or not is_units(row[1]):
            if totals:
                yield from totals
                totals.clear()
            yield row


def _fitted(number: int, cells: list[Cell], width: int) -> list[Cell]:
    if not all(map(is_blank, cells[width:])):
        raise TableError(
            f"Row {number} has {len(cells)} cells, but the header has {width}. "
            "Put quotes around any cell that holds the separator, or name the extra column."
        )
    return cells[:width] + [""] * (width - len(cells))
