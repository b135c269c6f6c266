"""The answer among an item's fields, and the slices that follow from its text."""

from collections.abc import Mapping, Sequence
from typing import Any

from registry.rubrics.checks import Fields, is_conversation, judged_text
from registry.rubrics.scales import Kind, Scale
from registry.rubrics.wording import LEVELS

LENGTH, TURNS, CRITERION = "answer length", "turns", "criterion"
SINGLE, MULTI = "single", "multi"
MEDIUM_FROM, LONG_FROM = 300, 1500
"""In characters. They are fixed, so that a bar on long answers means the same on every set."""

_ANSWER_WORDS = ("answer", "response", "output", "completion", "reply", "summary", "candidate", "prediction")
_TALK_WORDS = ("conversation", "messages", "dialog", "transcript", "turns")
_OTHER_WORDS = ("reference", "expected", "gold", "ideal", "correct", "truth", "target", "model", "author")


def answer_fields(scale: Scale, names: Sequence[str]) -> list[str]:
    """The field that is judged, or the two that are compared: by name, or else the last. Empty if there are too few."""
    wanted = 2 if scale.kind == Kind.PAIRWISE else 1
    if len(plain := [name for name in names if not _has(name, _OTHER_WORDS)]) < wanted:
        plain = list(names)
    for words in (_ANSWER_WORDS, _TALK_WORDS):
        if len(named := [name for name in plain if _has(name, words)]) >= wanted:
            return named[:wanted]
    return plain[-wanted:] if len(plain) >= wanted else []


def _has(name: str, words: Sequence[str]) -> bool:
    return any(word in name.casefold() for word in words)


def derived_slices(fields: Fields, answers: Sequence[str]) -> dict[str, str]:
    """Of two answers, the longer counts. An item is multi-turn where a conversation has two user turns or more."""
    if not fields:
        return {}
    multi = any(_asked(value) > 1 for value in fields.values() if isinstance(value, list))
    found = {TURNS: MULTI if multi else SINGLE}
    if lengths := [len(judged_text(fields[name])) for name in answers if name in fields]:
        found[LENGTH] = "short" if (most := max(lengths)) < MEDIUM_FROM else "medium" if most < LONG_FROM else "long"
    return found


def _asked(value: list[Any]) -> int:
    return sum(str(turn["role"]).casefold() in ("user", "human") for turn in value) if is_conversation(value) else 0


def weakest_criterion(criteria: Sequence[Mapping[str, Any]]) -> str:
    """The key of the criterion that a verdict rates lowest, the first among equals. Empty where all are fully met."""
    short = [each for each in criteria if LEVELS.get(each["level"], 1) < 1]
    return min(short, key=lambda each: LEVELS[each["level"]])["key"] if short else ""
