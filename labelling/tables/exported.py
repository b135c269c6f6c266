"""The form of our own exports, shared by their writer and their reader: headers that name roles, and exact cells."""

import re
from typing import Any

import orjson

from labelling.tables.cells import ABSENT, Cell, from_json
from registry.history.canonical import canonical

KEY, SPLIT, GROUP = "item key", "split", "group"
ADJUDICATION, ADJUDICATION_NOTE = "adjudication", "adjudication note"
FIELD, SLICE, RANK = "field: ", "slice: ", "rank: "
LABEL, NOTE = "label: ", "note: "
VERDICT, SCORE, CONFIDENCE, REASONING, SWAPPED = "verdict: ", "score: ", "confidence: ", "reasoning: ", "swapped: "

CONTINUED = "(continued)"
"""The first cell of a sheet's row that holds the rest of the over-long cells above it."""
NO_FIELD = "null"

# Text that would be taken for something else: a formula, a nested value, or one of the two words above.
_FORMULA = r"[\t\r]|\s*(?![+-][0-9]+(?:\.[0-9]+)?\Z)[=+\-@＝＋－＠]"
_VALUE = rf'\[\s*[\[\]{{"\d\-tfn]|\{{\s*["}}]|(?:{NO_FIELD}|{re.escape(CONTINUED)})\Z'
_NEEDS_QUOTE = re.compile(rf"'*(?:{_FORMULA}|{_VALUE})").match
_NEEDS_QUOTE_IF_TYPED = re.compile(rf"'+(?:{_FORMULA})|'*(?:{_VALUE})").match


def flat_cell(value: Any, typed: bool = False) -> str:
    """A value as a CSV's or a sheet's text. Where cells are `typed`, text can't be taken for a formula."""
    if isinstance(value, str):
        if value[:1].isalpha() and value != NO_FIELD:
            return value
        return f"'{value}" if (_NEEDS_QUOTE_IF_TYPED if typed else _NEEDS_QUOTE)(value) else value
    return canonical(value)


def read_flat_cell(text: str) -> Cell:
    if not _NEEDS_QUOTE(text):
        return text
    if text[0] == "'":
        return text[1:]
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        return text
    return ABSENT if value is None else from_json(value) if isinstance(value, list | dict) else text
