"""How much a file may hold. Each limit lies well above real use."""

import re

MOST_BYTES = 250 * 1024 * 1024
MOST_UNZIPPED_BYTES = 1024 * 1024 * 1024
MOST_ROWS = 1_000_000
MOST_COLUMNS = 1_000
MOST_SHEET_CELLS = 25_000_000
"""Rows times columns of a sheet, empty cells included: the workbook library holds them all."""
LONGEST_CELL = 5_000_000
DEEPEST_NESTING = 32
LONGEST_NAME = 200

PLAIN_NAME = f"at most {LONGEST_NAME} characters, with no line break or other control character"
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def is_plain(name: str) -> bool:
    """Whether an id or a name fits a plain database column."""
    return len(name) <= LONGEST_NAME and (name.isprintable() or not _CONTROL.search(name))
