"""JSON and JSON Lines: one object a row, and one column for each key that any row has."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from labelling.tables.cells import ABSENT, TOO_DEEP, Cell, Records, encodable, from_json, is_conversation
from labelling.tables.errors import TableError, quoted
from labelling.tables.layout import check_size
from labelling.tables.text import Text

_OPENING = re.compile(r'\s*(\{|\[\s*([\[\]{"]|$))')
_ASIDE = re.compile(r"\s*($|#|//|```)")
"""An empty line, a comment, or the fence that a chat puts around a file."""
_ROW_LISTS = ("data", "rows", "items", "records", "results", "examples", "samples")

Objects = Callable[[], Iterator[tuple[int, Any]]]


def is_json(text: Text) -> bool:
    return any(_OPENING.match(line) for line in _first_lines(text, 1))


def json_objects(text: Text) -> Objects:
    """The file's numbered rows. A document that wraps none is the only row."""
    opening = [line.lstrip()[0] for line in _first_lines(text, 2)]
    if set(opening) == {"{"} and (len(opening) > 1 or _ASIDE.match(next(iter(text)))):
        return partial(_lines, text)
    return partial(enumerate, _document_rows(parse("".join(text))), 1)


def json_records(objects: Objects) -> tuple[list[str], Records]:
    """The keys in order of first use, and the rows."""
    keys: dict[str, Any] = {}
    for count, (number, row) in enumerate(objects(), 1):
        if not isinstance(row, dict):
            raise TableError(f'Row {number} is not a JSON object. Write each row as {{"column": "value"}}.')
        keys |= row
        check_size(count, len(keys))
    return [encodable(key) for key in keys], partial(_records, objects, list(keys))


def _records(objects: Objects, keys: list[str]) -> Iterator[tuple[int, list[Cell]]]:
    for number, row in objects():
        try:
            cells = [from_json(row.get(key, ABSENT)) for key in keys]
        except TableError as error:
            raise TableError(f"Row {number}: {error}") from None
        yield number, cells


def _first_lines(text: Text, count: int) -> Iterator[str]:
    return islice((line for line in text if not _ASIDE.match(line)), count)


def _lines(text: Text) -> Iterator[tuple[int, Any]]:
    return ((number, parse(line, number)) for number, line in enumerate(text, 1) if not _ASIDE.match(line))


def _document_rows(document: Any) -> list[Any]:
    """A list is the rows. An object wraps them, holds them by column as pandas does, or is the only row."""
    if isinstance(document, list):
        return document
    for key, value in document.items():
        holds_objects = isinstance(value, list) and all(isinstance(row, dict) for row in value)
        if holds_objects and (key in _ROW_LISTS or len(document) == 1) and not (value and is_conversation(value)):
            return value
    columns = document.values()
    if all(isinstance(column, dict) and all(map(str.isdigit, column)) for column in columns):
        positions = dict.fromkeys(position for column in columns for position in column)
        check_size(len(positions), len(document))
        return [{key: column.get(position) for key, column in document.items()} for position in positions]
    return [document]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise TableError(f"an object has the key {quoted(key)} twice. Keep one.")
    return found


# orjson would round a long id, and refuse the NaN and the halved emoji that Python's own writer leaves.
_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def parse(source: str, line: int = 0) -> Any:
    place = f"Line {line}" if line else "In the file"
    try:
        return _DECODER.decode(source)
    except json.JSONDecodeError as error:
        raise TableError(
            f"Line {line or error.lineno} is not valid JSON at character {error.pos + 1 if line else error.colno} "
            f"({error.msg.removesuffix(' at').removesuffix(' starting')}). Correct it, or export the file again."
        ) from None
    except TableError as error:
        raise TableError(f"{place}: {error}") from None
    except RecursionError:
        raise TableError(f"{place}: {TOO_DEEP}") from None
    except ValueError:
        raise TableError(f"{place}: a number has thousands of digits. Put it in quotes.") from None
