"""Text that anyone may have written, as HTML that loads nothing and runs nothing."""

import html
import re
from collections.abc import Sequence
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

LONGEST_MARKDOWN = 20_000
"""Longer text shows as it was written, since parsing can take seconds."""

_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400
_LINE_TAGS = re.compile(r"</?p>|<br>")


def visible(text: str) -> str:
    """Control characters as signs, so that they neither vanish nor turn the text around."""
    return _UNSHOWABLE.sub(lambda found: chr(_CONTROL_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd", text)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://", "mailto:"))


def _image(renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    return html.escape(f"[image: {tokens[place].content or tokens[place].attrs['src']}]")


def _link(renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    return format_html('<a href="{0}" title="{0}" rel="nofollow noreferrer">', tokens[place].attrs["href"])


def _cell(renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    # Alignment would come as an inline style, which the content security policy refuses.
    return f"<{tokens[place].tag}>"


def _heading(renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    # An item's headings rank below those of the page around it.
    return "<h4>" if tokens[place].nesting > 0 else "</h4>"


# A line such as "[1]: https://…" is a citation to read, and the reference rule would swallow it.
_markdown = _Markdown("js-default", {"breaks": True, "maxNesting": 20}).disable("reference")
for _names, _rule in {
    ("image",): _image,
    ("link_open",): _link,
    ("th_open", "td_open"): _cell,
    ("heading_open", "heading_close"): _heading,
}.items():
    for _name in _names:
        _markdown.add_render_rule(_name, _rule)


def verbatim(text: str) -> SafeString:
    return format_html('<pre tabindex="0">{}</pre>', visible(text))


def _most_cells(text: str) -> int:
    """Markdown pads a table's short rows, so a few lines can make a huge one."""
    blocks = (block.splitlines() for block in text.split("\n\n"))
    return sum(len(lines) * max((line.count("|") for line in lines), default=0) for lines in blocks)


def prose(text: str) -> tuple[SafeString, bool]:
    """The text as HTML, and whether Markdown made it read differently from its source."""
    if len(text) > LONGEST_MARKDOWN or _most_cells(text) > len(text):
        return verbatim(text), False
    text = visible(text)
    body = _markdown.render(text)
    changed = html.unescape(_LINE_TAGS.sub(" ", body)).split() != text.split()
    return format_html('<div class="prose" dir="auto">{}</div>', mark_safe(body)), changed
