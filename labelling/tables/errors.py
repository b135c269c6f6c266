"""What the reader raises, and how its messages quote a user's text."""

from collections.abc import Sequence


class TableError(ValueError):
    """A file or a mapping can't be used. The message is for users: it gives the cause, the place and the fix."""


class SheetChoice(TableError):
    """Several sheets of a workbook hold a table, and none was named."""

    def __init__(self, sheets: Sequence[str]) -> None:
        super().__init__(f"The workbook has a table on several sheets: {listed(sheets)}. Choose one.")
        self.sheets = list(sheets)


def shortened(text: str, most: int = 60) -> str:
    """One printable line, safe in a terminal and in a plain database column."""
    line = " ".join(text.strip()[: 4 * most].split())
    if len(line) > most:
        line = line[: most - 1] + "…"
    return "".join(character if character.isprintable() else "\ufffd" for character in line)


def quoted(text: str) -> str:
    return f"“{shortened(text)}”"


def listed(names: Sequence[str], most: int = 20) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest
