"""CSV, TSV and their kin: finding the separator, and reading rows strictly."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from labelling.tables.cells import TOO_LONG, Records
from labelling.tables.errors import TableError
from labelling.tables.limits import LONGEST_CELL
from labelling.tables.text import Text

SEPARATORS = ",\t;|"
_SAMPLE_ROWS = 50
_DECLARATION = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")
"""What a chat puts around a file."""
_BARE_QUOTE = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+"[^\t\r\n]')

# The csv module has one limit for the whole process, and its default refuses a long transcript.
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))


def delimited_records(text: Text) -> Records:
    declared = _DECLARATION.fullmatch(next(iter(text), ""))
    skipped = 1 if declared else 0
    separator = declared[1] if declared else max(SEPARATORS, key=lambda each: _fit(_sample(text, each)))
    spaced = _is_spaced(_sample(text, separator, skipped))
    records = partial(_records, text, skipped, delimiter=separator, skipinitialspace=spaced)
    if separator == "\t" and _has_bare_quotes(text, skipped):
        return partial(records, quoting=csv.QUOTE_NONE)
    return records


def _records(text: Text, skipped: int, **dialect: Any) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader(islice(text, skipped, None), strict=True, **dialect)
    number = 0
    try:
        for number, cells in enumerate(rows, 1):
            if len(cells) != 1 or not _FENCE.fullmatch(cells[0]):
                yield number, cells
    except csv.Error as error:
        if "field limit" in str(error):
            raise TableError(f"Row {number + 1}: a quote is never closed, or {TOO_LONG}") from None
        raise TableError(
            f"Row {number + 1}: a cell opens with a quote that is not closed at the cell's end. "
            'Close it, and write each quote inside the cell twice ("").'
        ) from None


def _sample(text: Text, separator: str, skipped: int = 0) -> list[list[str]]:
    rows: list[list[str]] = []
    # A fault is reported with its row when the file is read in earnest.
    with suppress(csv.Error):
        rows.extend(islice(filter(None, csv.reader(islice(text, skipped, None), delimiter=separator)), _SAMPLE_ROWS))
    return rows


def _fit(rows: list[list[str]]) -> tuple[float, float, int]:
    """How well a separator explains a sample: the share of rows that it splits, splits alike, and into how many."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0, 0, 0
    width, alike = widths.most_common(1)[0]
    return widths.total() / len(rows), alike / len(rows), width


def _has_bare_quotes(text: Text, skipped: int) -> bool:
    """Whether a TSV quotes nothing, as databases write it: every line is a whole row, and one has `"Hi," I said`."""
    widths, found = set(), False
    for line in islice(text, skipped, None):
        if line.strip("\r\n"):
            widths.add(line.count("\t"))
            if len(widths) > 1:
                return False
            found = found or ('"' in line and bool(_BARE_QUOTE.search(line)))
    return found


def _is_spaced(rows: list[list[str]]) -> bool:
    """Whether the file was typed as `a, b, c`, so that a space after the separator is no part of the text."""
    header = next((cells for cells in rows if len(cells) > 1), [])
    return bool(header) and all(cell.startswith(" ") for cell in header[1:])
