"""An item's fields on a page: in full, or as an excerpt."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django import template
from django.utils.safestring import SafeString

from registry.rubrics.checks import Fields, as_text, is_conversation
from registry.web import prose

register = template.Library()

EXCERPT_LENGTH = 160
_EXCERPT_FIELDS = 6
_MOST_PIECES = 500
_MOST_MARKDOWN = 3 * prose.LONGEST_MARKDOWN
"""For a whole item, so that many fields cost no more than a few long ones."""


class Shown(NamedTuple):
    name: str
    shape: str
    """`turns`, `passages` or `text`."""
    pieces: list[tuple[str, SafeString]]
    """Each turn's role and HTML. Other shapes have no role."""
    source: str
    """Empty where the page shows the source already."""


@register.filter("prose")
def as_prose(text: Any) -> SafeString:
    return prose.prose(_text(text))[0]


@register.filter
def excerpt(value: Any, length: int = EXCERPT_LENGTH) -> str:
    text = _text(value).strip()
    # Only the start is tidied, so that a very long text costs no more than a short one.
    start = text[: 10 * length]
    line = " ".join(prose.visible(start).split())
    return line if len(line) <= length and len(start) == len(text) else line[: length - 1].rstrip() + "…"


@register.filter
def excerpt_lines(text: str, length: int) -> str:
    """An excerpt that keeps a few lines apart, such as a judge's words on each criterion."""
    lines = text.strip().split("\n", _EXCERPT_FIELDS)
    if len(lines) > _EXCERPT_FIELDS:
        return excerpt(text, length)
    filled = [line for line in lines if line.strip()]
    return "\n".join(excerpt(line, length // len(filled)) for line in filled)


@register.inclusion_tag("parts/item_fields.html")
def item_fields(fields: Fields) -> dict[str, Any]:
    return {"fields": list(_shown(fields or {}))}


@register.inclusion_tag("parts/item_excerpt.html")
def item_excerpt(fields: Fields, length: int = EXCERPT_LENGTH) -> dict[str, Any]:
    lines: list[tuple[str, Any]] = []
    for name, value in (fields or {}).items():
        lines += _turns(value[-2:]) if is_conversation(value) else [(name, value)]
    shown = [(excerpt(name, 40), excerpt(value, length)) for name, value in lines[:_EXCERPT_FIELDS]]
    if more := len(lines) - len(shown):
        shown.append((f"and {more} more", ""))
    return {"lines": shown}


def _text(value: Any) -> str:
    return "" if value is None else as_text(value)


def _turns(conversation: list[dict[str, Any]]) -> list[tuple[str, str]]:
    """Each turn's role and text. Whatever else a turn holds, such as a tool call, follows its text."""
    turns = []
    for turn in conversation:
        others = {key: value for key, value in turn.items() if key not in ("role", "content")}
        parts = (_text(turn.get("content")), _text(others or None))
        turns.append((excerpt(turn["role"], 40), "\n\n".join(filter(None, parts))))
    return turns


def _split(value: Any) -> tuple[str, list[tuple[str, Any]]]:
    if not isinstance(value, list) or not 0 < len(value) <= _MOST_PIECES:
        return "text", [("", value)]
    return ("turns", _turns(value)) if is_conversation(value) else ("passages", [("", passage) for passage in value])


def _shown(fields: Fields) -> Iterator[Shown]:
    allowance = _MOST_MARKDOWN
    for name, value in fields.items():
        shape, texts = _split(value)
        pieces, any_changed = [], False
        for role, piece in texts:
            if not (text := _text(piece)).strip():
                body = SafeString('<span class="soft">Empty</span>')
            elif isinstance(piece, str) and len(text) <= allowance:
                allowance -= len(text)
                body, changed = prose.prose(text)
                any_changed |= changed
            else:
                body = prose.verbatim(text)
            pieces.append((role, body))
        yield Shown(prose.visible(name), shape, pieces, prose.visible(as_text(value)) if any_changed else "")
