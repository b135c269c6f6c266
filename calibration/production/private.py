"""Finding what looks like private data in an item. It goes by patterns, so it misses names. No Django here."""

import re
from collections.abc import Callable, Iterator
from typing import Any

# Every repeat is bounded or can start in one place only, so that a long text takes linear time.
_PATTERNS = {
    "email": r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}",
    "key": r"(?<![\w-])(?:(?:sk|pk|rk|jr|gh[pousr]|github_pat|glpat|xox[a-z]|hf)[-_][\w-]{12,}|(?:AKIA|AIza)[\w-]{16,}"
    r"|eyJ[\w-]{8,}\.[\w-]+\.[\w-]+|(?=[\w-]{0,99}\d)(?=[\w-]{0,99}[A-Za-z])[A-Za-z0-9_]{32,})",
    "account": r"\b[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7}(?: ?\d{1,3})?\b|\b\d{4}(?:[ -]?\d{4}){3}\b",
    "address": r"\b\d{1,5}[a-zA-Z]? (?:[A-Z][a-z]{1,20} ){1,3}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Way|Court|Place|Square)\b"
    r"|\b[A-ZÄÖÜ]\w{1,30}(?:straße|strasse|weg|platz|gasse|straat|laan) \d{1,4}[a-z]?\b|\b\d{1,3}(?:\.\d{1,3}){3}\b",
    "phone": r"(?<![\w.-])(?!\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})[+(]{0,2}\d(?:[ ().-]{0,2}\d){8,14}(?!\w)",
}
_PRIVATE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_AROUND = 40

Path = tuple[str | int, ...]
_WORD = re.compile(r"\w+(?:[.@+-]\w+)*")


def texts_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """Each text of an item, however deep, with the way to it."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(part, (*path, step))


def rewritten(value: Any, rewrite: Callable[[Path, str], str], path: Path = ()) -> Any:
    if isinstance(value, dict):
        return {name: rewritten(part, rewrite, (*path, name)) for name, part in value.items()}
    if isinstance(value, list):
        return [rewritten(part, rewrite, (*path, place)) for place, part in enumerate(value)]
    return rewrite(path, value) if isinstance(value, str) else value


def masked(value: Any) -> Any:
    return rewritten(value, lambda _, text: _PRIVATE.sub(lambda found: f"[{found.lastgroup}]", text))


def finds(value: Any) -> list[dict[str, Any]]:
    """Each likely piece of private data, with the words around it."""
    return [
        {
            "kind": found.lastgroup,
            "before": text[max(0, found.start() - _AROUND) : found.start()],
            "text": found[0],
            "after": text[found.end() : found.end() + _AROUND],
        }
        for _, text in texts_in(value)
        for found in _PRIVATE.finditer(text)
    ]


def taken_out(before: Any, after: Any) -> set[str]:
    """The names, numbers and addresses that an edit removed: its lost words that are not plain lower case."""
    old, new = ({word for _, text in texts_in(each) for word in _WORD.findall(text)} for each in (before, after))
    return {word.casefold() for word in old - new if not (word.isalpha() and word.islower())}


def without(words: set[str], text: str) -> str:
    return _WORD.sub(lambda word: "…" if word[0].casefold() in words else word[0], text)
