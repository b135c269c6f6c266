"""Where the table lies in a grid of cells: its header below any titles, and the names of its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import median_high
from typing import NamedTuple

from labelling.tables import clues
from labelling.tables.cells import Cell, Records, as_text, is_blank, read_number
from labelling.tables.errors import TableError
from labelling.tables.limits import MOST_COLUMNS, MOST_ROWS
from registry.rubrics.scales import fold

_SAMPLE_ROWS = 50
_LONGEST_HEADER = 30
_UNIT = re.compile(r"\s*([-–—]*|[(\[]?%[)\]]?|[(\[]\d+ ?[-–] ?\d+[)\]])\s*")
_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean")
TOTAL_WORDS = frozenset(
    case(word) + end
    for word in _TOTALS
    for case in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", ":")
)


class Layout(NamedTuple):
    header_row: int
    header: list[str]
    """The header's cells as written, unused columns included."""
    used: list[int]
    """The positions of the columns that have a name, or a value in the first rows."""

    @classmethod
    def of(cls, headers: list[str]) -> Layout:
        """For records that hold no header row."""
        return cls(0, headers, list(range(len(headers))))


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise TableError(f"The file has more than {MOST_ROWS:,} rows. Split it.")
    if columns > MOST_COLUMNS:
        raise TableError(f"The file has more than {MOST_COLUMNS:,} columns. Keep only those that you need.")


def find_layout(records: Records) -> Layout:
    sample = _first_rows(records)
    if not sample:
        raise TableError("The file is empty. It needs a header row, and one row for each item.")
    grid = [cells for _, cells in sample]
    start = _header_position(grid)
    number, header = sample[start]
    used = sorted({position for cells in grid[start:] for position in _filled(cells[: len(header)])})
    return Layout(number, header, used)


def holds_table(records: Records) -> bool:
    """Whether a sheet has more than a cover note: two rows of two cells."""
    return sum(len(_filled(cells)) > 1 for _, cells in _first_rows(records)) > 1


def is_units(cells: list[Cell]) -> bool:
    """Whether the row below the header holds only dashes, or units such as `%` and `(1-5)`."""
    return len(cells) > 1 and all(_UNIT.fullmatch(as_text(cell)) for cell in cells)


def is_total(cells: list[Cell]) -> bool:
    """Whether a row that opens with one of `TOTAL_WORDS` has gaps, and otherwise only numbers."""
    numbers = [read_number(as_text(cell).strip().removesuffix("%")) for cell in cells[1:] if not is_blank(cell)]
    return len(numbers) < len(cells) - 1 and None not in numbers and not set(numbers) <= {0, 1}


def column_names(written: Sequence[str], positions: Sequence[int]) -> list[str]:
    """Distinct, tidy names. Twins are all numbered, so that their shared name never picks one of them silently."""
    names = [
        " ".join(name.replace("\ufeff", "").split()) if fold(name) else f"column {position + 1}"
        for name, position in zip(written, positions, strict=True)
    ]
    while len(counts := Counter(map(fold, names))) < len(names):
        seen: Counter[str] = Counter()
        for index, name in enumerate(names):
            if counts[plain := fold(name)] > 1:
                seen[plain] += 1
                names[index] = f"{name} ({seen[plain]})"
    return names


def _first_rows(records: Records) -> list[tuple[int, list[str]]]:
    return list(islice((record for record in records() if any(map(str.strip, record[1]))), _SAMPLE_ROWS))


def _filled(cells: list[str]) -> list[int]:
    return [position for position, cell in enumerate(cells) if cell.strip()]


def _names_columns(cells: list[str]) -> bool:
    """Whether a row is plainly a header, so that a sparse one above it only groups its columns."""
    return 2 * sum(len(cell) <= _LONGEST_HEADER and clues.is_familiar(cell) for cell in cells) > len(cells)


def _header_position(grid: list[list[str]]) -> int:
    """The first row that is no title."""
    filled = [_filled(cells) for cells in grid]
    wordy = [all(read_number(cell) is None for cell in cells) for cells in grid]

    def is_title(index: int) -> bool:
        """It fills at most half of the table's width, stops short of its end, and has a likely header below."""
        own, later = filled[index], range(index + 1, len(grid))
        if later and 2 * len(own) <= len(filled[index + 1]) and _names_columns(grid[index + 1]):
            return True
        wide = [filled[at] for at in later if len(filled[at]) > 1]
        return (
            bool(wide)
            and (len(wide) > 1 or len(later) == 1)
            and 2 * len(own) <= median_high(map(len, wide))
            and own[-1] < median_high(row[-1] for row in wide)
            and any(wordy[at] and len(filled[at]) >= 2 * len(own) for at in later)
        )

    return next(index for index in range(len(grid)) if not is_title(index))
