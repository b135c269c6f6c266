"""Finding a verdict in a model's text. Whatever is in doubt is unreadable."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from registry.rubrics.scales import fold

MOST_OBJECTS = 200

_THINKING_OPENS = re.compile(r"\s*<think(?:ing)?>", re.IGNORECASE)
_THINKING_CLOSES = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_OBJECT_OPENS = re.compile(r'\{\s*"')
_BRACE_OR_FENCE = re.compile(r"[{}]|```")
_ELLIPSIS = re.compile(r"\[?(?:\.{3}|…)\]?")
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff]")
_DRESSING = " *_`\"'“”‘’[]()"
_TYPOGRAPHY = {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "*": "", "`": "", "\\": ""}


class Unreadable(Exception):
    """A reply holds no single verdict. The message says why."""


def _bare(text: str) -> str:
    """Text without what a model changes in copying it: case, spacing, Markdown and typography."""
    text = "".join(_INVISIBLE.sub("", text).split()).casefold()
    for mark, plain in _TYPOGRAPHY.items():
        text = text.replace(mark, plain)
    return text


class Material:
    """The text that the judge was shown, against which its quotes are checked."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    @cached_property
    def _text(self) -> str:
        return "\n".join(map(_bare, self._texts.values()))

    def holds(self, text: str) -> bool:
        return _bare(text) in self._text

    def lacks_quote(self, quote: str) -> bool:
        """Whether a quote is invented. It may skip text with an ellipsis, but must keep the order."""
        position = 0
        for part in _ELLIPSIS.split(quote):
            part = _bare(part).strip("\"'.,")
            position = self._text.find(part, position)
            if position < 0:
                return True
            position += len(part)
        return False


class _Candidate(NamedTuple):
    value: Any
    echoed: bool
    """The item holds the same text, so the judge may only be quoting it."""


def plain_word(value: Any) -> str:
    """A JSON value or a stretch of text as one word, without emphasis, brackets or a full stop."""
    if not isinstance(value, str | int | float):
        return ""
    return fold(str(value)).lstrip(_DRESSING).rstrip(_DRESSING + ".!")


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key.casefold(), value) != value:
            raise Unreadable("The reply's JSON gives one key two values.")
    return found


# Not strict: models put raw line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeated_keys)


def _objects(text: str) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """Each outermost JSON object with its source, keys in lower case. A broken one is None, and is never repaired."""
    end = 0
    for _ in range(MOST_OBJECTS):
        if not (opening := _OBJECT_OPENS.search(text, end)):
            return
        try:
            found, end = _DECODER.raw_decode(text, opening.start())
        except ValueError, RecursionError:
            found, end = None, _end_of_broken(text, opening.start())
        yield text[opening.start() : end], found
    raise Unreadable("The reply holds too many JSON objects.")


def _end_of_broken(text: str, start: int) -> int:
    depth = 0
    for mark in _BRACE_OR_FENCE.finditer(text, start):
        depth += 1 if mark[0] == "{" else -1
        if depth == 0 or mark[0] == "```":
            return mark.end()
    return len(text)


def without_thinking(text: str, material: Material) -> str:
    """The reply proper. Some servers leave the model's thinking in front, with or without its opening tag."""
    *thoughts, rest = _THINKING_CLOSES.split(text)
    opened = _THINKING_OPENS.match(text)
    if thoughts and material.holds("</think") and not (opened and len(thoughts) == 1):
        # The tag may be a quote from the item. Inside a JSON object it surely is; elsewhere nobody can tell.
        inside = sum(len(_THINKING_CLOSES.findall(source)) for source, found in _objects(text) if found)
        if inside < len(thoughts):
            raise Unreadable("The item holds a tag that ends thinking, so the reply's thinking has no clear end.")
        rest = text
    if _THINKING_OPENS.match(rest):
        raise Unreadable("The reply's thinking has no clear end.")
    return rest


def _agreed[T](candidates: Sequence[_Candidate], read: Callable[[Any], T], what: str) -> T:
    """What all of the judge's own statements say. A quote from the item counts for nothing, unless it has the last
    word: it may then be the judge's correction."""
    own = [candidate for candidate in candidates if not candidate.echoed]
    if not own:
        raise Unreadable(
            "The only verdict in the reply is also in the item." if candidates else f"The reply has no {what}."
        )
    first = read(own[0].value)
    if any(read(other.value) != first for other in [*own, candidates[-1]] if other is not own[0]):
        raise Unreadable("The reply gives verdicts that differ.")
    return first


def json_verdict[T](text: str, key: str, material: Material, read: Callable[[Any], T]) -> tuple[T, dict[str, Any]]:
    """The verdict under a key, and the object that holds it. `read` raises `Unreadable` for a value off the scale."""
    key, candidates = key.casefold(), []
    for source, found in _objects(text):
        if found is not None and key in found:
            candidates.append(_Candidate(found, material.holds(source)))
        elif found is None and f'"{key}"' in source.casefold() and not material.holds(source):
            raise Unreadable("The reply's JSON is broken.")
    verdict = _agreed(candidates, lambda found: read(found[key]), f"JSON object with “{key}”")
    return verdict, next(candidate.value for candidate in reversed(candidates) if not candidate.echoed)


@lru_cache(maxsize=256)
def _line_pattern(prefix: str) -> re.Pattern[str]:
    name = prefix.strip().removesuffix(":")
    colon = ":" if name[-1:].isalnum() else ":?"
    lead = r"(?P<lead>(?:^|[.!?] )[ \t*_#`-]{0,12}(?:final |overall )?)?"
    return re.compile(
        rf"{lead}(?<![^\W_])(?P<name>{re.escape(name)}[ *_]*{colon})(?=[\s*_]*(?P<value>.{{0,200}}))", re.I | re.M
    )


def line_verdict[T](text: str, prefix: str, material: Material, read: Callable[[Any], T]) -> T:
    """The verdict after a prefix that opens a line or a sentence. One in mid-sentence can only contradict it."""
    stated, mentioned = [], []
    for line in _line_pattern(prefix).finditer(_INVISIBLE.sub("", text)):
        echoed = material.holds(line["name"] + line["value"].strip().rstrip(_DRESSING + ".!"))
        if line["lead"] is not None:
            stated.append(_Candidate(line["value"], echoed))
        elif not echoed:
            mentioned.append(line["value"])
    verdict = _agreed(stated, read, f"line that starts with “{prefix}”")
    for value in mentioned:
        try:
            differs = read(value) != verdict
        except Unreadable:
            # One word is a second verdict, though off the scale. More is prose, as in "my verdict: see below".
            differs = len(plain_word(value).split()) == 1
        if differs:
            raise Unreadable("The reply gives verdicts that differ.")
    return verdict
