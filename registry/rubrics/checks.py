"""Criteria that code decides, and how a `{{placeholder}}` reads an item's field. No Django here."""

import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import orjson

Fields = Mapping[str, Any]
Check = Mapping[str, Any]

# A name holds no quotation mark, so that a JSON example in doubled braces stays text.
_PLACEHOLDER = re.compile(r'\{\{([^{}"\n]+)\}\}')
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)


def placeholders(template: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in _PLACEHOLDER.findall(template)))


def fill(template: str, texts: Mapping[str, str]) -> str:
    """Fill in one pass, so that braces in an item's text are never read as a placeholder. Other braces stay."""
    return _PLACEHOLDER.sub(lambda found: texts.get(found[1].strip(), found[0]), template)


def is_conversation(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(turn, dict) and "role" in turn for turn in value)


def as_text(value: Any) -> str:
    """A field in full: text as it is, a conversation turn by turn, passages numbered, anything else as JSON."""
    if isinstance(value, str):
        return value
    if is_conversation(value):
        return "\n\n".join(map(_turn, value))
    if isinstance(value, list):
        return "\n\n".join(f"[{number}]\n{as_text(passage)}" for number, passage in enumerate(value, 1))
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def judged_text(value: Any) -> str:
    """Of a conversation, the last turn."""
    if is_conversation(value):
        value = value[-1].get("content")
    return "" if value is None else as_text(value)


def shortened(value: Any, length: int) -> str:
    """A conversation loses its start, since its last turn is what is judged. Anything else loses its end."""
    text = as_text(value)
    if len(text) <= length:
        return text
    return "…" + text[1 - length :] if is_conversation(value) else text[: length - 1] + "…"


def _turn(turn: dict[str, Any]) -> str:
    others = {key: value for key, value in turn.items() if key not in ("role", "content")}
    return "\n".join([f"[{turn['role']}]", *(as_text(part) for part in (turn.get("content"), others) if part)])


def as_number(value: Any) -> float | None:
    """The finite number that a value spells, if it spells one and nothing else."""
    text = str(value).strip()
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


def _is_json(text: str) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        return False
    return True


def _in_range(text: str, check: Check) -> bool:
    number, low, high = as_number(text), as_number(check.get("low")), as_number(check.get("high"))
    return number is not None and (low is None or low <= number) and (high is None or number <= high)


class _Kind(NamedTuple):
    options: tuple[str, ...]
    holds: str
    fails: str
    test: Callable[[str, str, Check], bool]


_KINDS = {
    "equals": _Kind(("value",), "equals", "does not equal", lambda text, value, _: text.strip() == value.strip()),
    # Every text contains the empty one, so an empty cell would pass anything.
    "contains": _Kind(
        ("value",), "contains", "does not contain", lambda text, value, _: bool(value.strip()) and value in text
    ),
    "json": _Kind((), "is valid JSON", "is not valid JSON", lambda text, *_: _is_json(text)),
    "range": _Kind(("low", "high"), "is a number", "is not a number", lambda text, _, check: _in_range(text, check)),
}
CHECK_KINDS = tuple(_KINDS)


def _given(check: Check) -> dict[str, Any]:
    return {name: value for name, value in check.items() if value is not None and value != ""}


def _value(check: Check) -> str:
    return as_text(_given(check).get("value", ""))


def validate_check(check: Check) -> None:
    """Raise `ValueError`, with a message for the user, unless the check can be run."""
    if not isinstance(check, Mapping) or check.get("kind") not in CHECK_KINDS:
        raise ValueError(f"Choose a kind of check: {', '.join(CHECK_KINDS)}.")
    given, options = _given(check), _KINDS[check["kind"]].options
    if not isinstance(given.get("field"), str) or not given["field"].strip():
        raise ValueError("Name the item field that the check reads.")
    if unused := sorted(given.keys() - {"kind", "field", *options}):
        raise ValueError(f"A check of the kind “{check['kind']}” takes no “{unused[0]}”.")
    if "value" in options and not _value(check).strip():
        raise ValueError("Give the text to compare with, or a {{placeholder}} for another field.")
    if "low" in options:
        low, high = as_number(given.get("low")), as_number(given.get("high"))
        ends = [as_number(given[end]) for end in options if end in given]
        if not ends or None in ends:
            raise ValueError("Give the lowest number allowed, the highest, or both, as numbers.")
        if low is not None and high is not None and low > high:
            raise ValueError("The lowest number allowed is above the highest.")


def check_fields(check: Check) -> list[str]:
    """The item fields that a check reads."""
    return [check["field"], *placeholders(_value(check))]


def _sentence(check: Check, verb: str, value: str) -> str:
    given = _given(check)
    ends = [f"{words} {given[end]}" for end, words in (("low", "at least"), ("high", "at most")) if end in given]
    target = f"“{value}”" if "value" in given else f"of {' and '.join(ends)}" if ends else ""
    return f"“{check['field']}” {verb} {target}".rstrip()


def describe_check(check: Check) -> str:
    return _sentence(check, _KINDS[check["kind"]].holds, _value(check))


def run_check(check: Check, fields: Fields) -> tuple[bool, str]:
    """Whether an item passes, and why. Of a conversation, the last turn is checked."""
    names, kind = check_fields(check), _KINDS[check["kind"]]
    if missing := [name for name in names if fields.get(name) is None]:
        return False, f"The item has no field “{missing[0]}”."
    texts = {name: judged_text(fields[name]) for name in names}
    value = fill(_value(check), texts)
    passed = kind.test(texts[check["field"]], value, check)
    return passed, _sentence(check, kind.holds if passed else kind.fails, value) + "."
