"""Which family a model belongs to, and hiding from a pairwise judge who wrote an answer."""

import re
from collections.abc import Collection, Mapping

HIDDEN = "[model]"

_FAMILIES = {
    "gpt": ("chatgpt", "gpt", "openai", "o1", "o3", "o4"),
    "claude": ("claude", "anthropic"),
    "gemini": ("gemini", "gemma", "bard"),
    "llama": ("codellama", "llama", "vicuna", "alpaca"),
    "mistral": ("mistral", "mixtral", "ministral", "codestral"),
    "deepseek": ("deepseek",),
    "qwen": ("qwen", "qwq"),
    "grok": ("grok",),
    "phi": ("phi",),
    "falcon": ("falcon",),
}
_FAMILY_OF = {word: family for family, words in _FAMILIES.items() for word in words}
_WORD = rf"(?<![a-z0-9])(?:{'|'.join(_FAMILY_OF)})(?![a-z])"
_EDITION = r"(?: (?:\d[\d.]*\b|opus|sonnet|haiku|pro|flash|turbo|mini)\b)*"
_ANY = re.compile(_WORD, re.IGNORECASE)
_ONLY_A_NAME = re.compile(rf"(?:[\w.-]{{1,40}}[/.-])?{_WORD}[\w.:-]{{0,60}}{_EDITION}", re.IGNORECASE)
# Most of these words also name a bird, a painter or a sign. So: with a version, or where the writer introduces itself.
_NAMED = re.compile(
    rf"(?:(?=chatgpt|{_WORD}(?:[-_]?v?\d|-(?:opus|sonnet|haiku|pro|large|r1))|(?:claude|gpt|llama|qwen) \d)"
    rf"|(?<=\bI am )|(?<=\bI['’]m )|(?<=\bmy name is )|(?<=\bas )(?={_WORD}, )"
    r"|(?<=made by )|(?<=built by )|(?<=trained by )|(?<=created by )|(?<=developed by ))"
    rf"{_WORD}[a-z0-9]*(?:[-_.:][a-z0-9]+)*{_EDITION}",
    re.IGNORECASE,
)


def is_known(name: str) -> bool:
    return bool(_ANY.search(name))


def family_of(name: str) -> str:
    """A known family, or else the first word of the name."""
    own = name.rpartition("/")[2]
    if known := _ANY.search(own) or _ANY.search(name):
        return _FAMILY_OF[known[0].lower()]
    return first[0].casefold() if (first := re.search(r"[^\W\d_]+", own)) else own.strip().casefold()


def without_model_names(texts: Mapping[str, str], candidates: Collection[str]) -> dict[str, str]:
    """A family that the other fields talk about is the subject, and stays."""
    others = {name: text for name, text in texts.items() if name not in candidates}
    bylines = {name for name, text in others.items() if _ONLY_A_NAME.fullmatch(text.strip()) and _is_byline(name, text)}
    subjects = {family_of(word) for name in others.keys() - bylines for word in _ANY.findall(others[name])}

    def hide(found: re.Match[str]) -> str:
        return found[0] if family_of(found[0]) in subjects else HIDDEN

    hidden = {name: _NAMED.sub(hide, texts[name]) for name in candidates if _ANY.search(texts[name])}
    return {**texts, **hidden, **dict.fromkeys(bylines, HIDDEN)}


def _is_byline(field: str, text: str) -> bool:
    return bool(re.search(r"(?i)model|author|system|generator|writer", field) or _NAMED.search(text))
