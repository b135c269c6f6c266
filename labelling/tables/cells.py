"""A cell's value, from whatever a format holds to text, a number or a nested value."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

from labelling.tables.errors import TableError
from labelling.tables.limits import DEEPEST_NESTING, LONGEST_CELL
from registry.history.canonical import canonical

Cell = str | list[Any] | dict[str, Any]
Records = Callable[[], Iterator[tuple[int, list[Any]]]]
"""Gives a file's numbered rows afresh on each call, titles and header included."""


class _Absent(str):
    pass


ABSENT = _Absent()
"""An empty cell, where the source says that the item has no such field at all."""

TOO_LONG = f"a cell holds more than {LONGEST_CELL:,} characters. Shorten it."
TOO_DEEP = f"a value is nested more than {DEEPEST_NESTING} levels deep. Flatten it."

_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_LONGEST_NUMBER = 100
_KEPT = (str, list, dict)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LIST_OPENING = re.compile(r'\s*\[\s*["{\]]')


def as_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return canonical(cell) if cell else ""


def is_blank(cell: Cell) -> bool:
    return not cell or (isinstance(cell, str) and cell.isspace())


def read_number(text: str) -> float | None:
    """A finite number, written with a decimal point or a decimal comma."""
    text = unicodedata.normalize("NFKC", text.strip()[: _LONGEST_NUMBER + 1]).replace("\u2212", "-")
    if len(text) > _LONGEST_NUMBER or not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def number_text(number: float) -> str:
    """A whole number loses its `.0`, since spreadsheets and data frames store 2 as 2.0."""
    return repr(number).removesuffix(".0")


def from_json(value: Any) -> Cell:
    """The cell for a parsed JSON value. Null and NaN are empty."""
    value = _storable(value, 0)
    if isinstance(value, _KEPT):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else number_text(value)


def is_conversation(value: list[Any]) -> bool:
    return all(isinstance(turn, dict) and "role" in turn for turn in value)


def unpack_list(text: str) -> Cell:
    """The passages or turns that a flat cell spells out in JSON. Any other text stays as it is."""
    if not _LIST_OPENING.match(text):
        return text
    try:
        value = _storable(json.loads(text), depth=0)
    except ValueError, RecursionError:
        return text
    return value if is_conversation(value) or all(isinstance(passage, str) for passage in value) else text


def encodable(text: str) -> str:
    """Replace half of a surrogate pair, as left by text cut inside an emoji: UTF-8 can't hold it."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _storable(value: Any, depth: int) -> Any:
    """The same value, in a form that canonical JSON can hold."""
    if isinstance(value, str):
        if len(value) > LONGEST_CELL:
            raise TableError(TOO_LONG)
        return value if value.isascii() else encodable(value)
    if depth >= DEEPEST_NESTING and isinstance(value, list | dict):
        raise TableError(TOO_DEEP)
    if isinstance(value, list):
        return [_storable(part, depth + 1) for part in value]
    if isinstance(value, dict):
        return {encodable(key): _storable(part, depth + 1) for key, part in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)
    return value
