"""How a judge comes to its verdict: all of a version's fingerprint beside the rubric. No Django here."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from registry.judges.providers import PROVIDERS, SAMPLING
from registry.rubrics.checks import as_number
from registry.rubrics.wording import Wording


class Basis(StrEnum):
    EXTERNAL = "external"
    CRITERIA = "criteria"
    HOLISTIC = "holistic"
    PROMPT = "prompt"


BASES: dict[str, str] = {
    Basis.EXTERNAL: "External: it runs elsewhere",
    Basis.CRITERIA: "Criteria: a level for each of the rubric's questions",
    Basis.HOLISTIC: "Holistic: one answer for the whole rubric",
    Basis.PROMPT: "Own prompt: sent as written, in place of the rubric's wording and checks",
}
AGGREGATIONS = {"weakest": "The weakest criterion decides", "mean": "The weighted mean decides"}
VERDICT_FORMATS = {"json": "A key of a JSON object", "line": "A line with a prefix", "word": "The whole reply"}
VERDICT_TYPES = {"label": "A label", "score": "A score, held against the threshold"}
DEFAULT_THRESHOLDS: dict[str, float] = {Basis.CRITERIA: 0.8, Basis.HOLISTIC: 0.6}
MOST_REPEATS = 15

_ALWAYS = {"basis", "model", "fields", "threshold"}
_CALLED = {*_ALWAYS, *SAMPLING, "provider", "repeats", "max_tokens"}
_OWN_VERDICT = {"verdict_format", "verdict_key", "verdict_type", "words", "score_range"}
OPTIONS: dict[str, set[str]] = {
    Basis.EXTERNAL: {*_ALWAYS, "prompt"},
    Basis.CRITERIA: {*_CALLED, "aggregation", "enforce_schema"},
    Basis.HOLISTIC: {*_CALLED, "candidates", "steps", "logprobs", "enforce_schema"},
    Basis.PROMPT: {*_CALLED, *_OWN_VERDICT, "candidates", "system", "prompt"},
}
"""What each basis reads. Anything else is refused, never ignored."""

CHOICES = {
    "basis": BASES,
    "provider": {key: provider.name for key, provider in PROVIDERS.items()},
    "aggregation": AGGREGATIONS,
    "verdict_format": VERDICT_FORMATS,
    "verdict_type": VERDICT_TYPES,
}


class MethodError(ValueError):
    """A method can't be used. `field` names the option to correct."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("text")
    return str(value)


def _number(value: Any) -> float:
    if isinstance(value, str) or (number := as_number(value)) is None:
        raise TypeError("a number")
    return number


def _whole(value: Any) -> int:
    if not _number(value).is_integer():
        raise TypeError("a whole number")
    return int(value)


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError("true or false")
    return value


def _list_of(read: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def read_all(values: Any) -> tuple[Any, ...]:
        if not isinstance(values, list | tuple):
            raise TypeError("a list")
        return tuple(map(read, values))

    return read_all


def _table(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise TypeError("a table from words to labels")
    return dict(sorted((_text(word), _text(label)) for word, label in value.items()))


def _option(label: str, read: Callable[[Any], Any], default: Any = None) -> Any:
    """A field of `Method`. None stands for its default, which is filled in as the value is read."""
    return dataclasses.field(default=None, metadata={"label": label, "read": read, "default": default})


@dataclass(frozen=True)
class Method:
    basis: str = _option("Basis", _text, Basis.EXTERNAL)
    provider: str = _option("Provider", _text, "")
    model: str = _option("Model", _text, "")
    fields: tuple[str, ...] = _option("Fields that it sees", _list_of(_text), ())
    candidates: tuple[str, ...] = _option("Fields compared as A and B", _list_of(_text), ())
    system: str = _option("System prompt", _text, "")
    prompt: str = _option("Prompt", _text, "")
    verdict_format: str = _option("Verdict format", _text, "json")
    verdict_key: str = _option("Verdict key or prefix", _text, "verdict")
    verdict_type: str = _option("Verdict type", _text, "label")
    words: dict[str, str] = _option("Own words for labels", _table, {})  # noqa: RUF009
    score_range: tuple[float, ...] = _option("Lowest and highest score", _list_of(_number), ())
    steps: tuple[str, ...] = _option("Evaluation steps", _list_of(_text), ())
    threshold: float | None = _option("Threshold", _number)
    aggregation: str = _option("Aggregation", _text, "weakest")
    logprobs: bool = _option("Weight by token probabilities", _flag, False)
    enforce_schema: bool = _option("Send a JSON schema", _flag, True)
    repeats: int = _option("Repeats", _whole, 1)
    temperature: float | None = _option("Temperature", _number)
    top_p: float | None = _option("Top p", _number)
    top_k: int | None = _option("Top k", _whole)
    seed: int | None = _option("Seed", _whole)
    reasoning_effort: str = _option("Reasoning effort", _text, "")
    max_tokens: int | None = _option("Token limit", _whole)

    def __post_init__(self) -> None:
        # One spelling for each value, so that a form's 0.0 and a file's 0 give the same fingerprint.
        for option in dataclasses.fields(self):
            value = getattr(self, option.name)
            value = option.metadata["default"] if value is None else value
            try:
                value = None if value is None else option.metadata["read"](value)
            except TypeError as expected:
                raise MethodError(option.name, f"“{option.metadata['label']}” takes {expected}.") from None
            object.__setattr__(self, option.name, value)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Method:
        if not isinstance(data, Mapping):
            raise MethodError("basis", "Give the method as a table of options.")
        if unknown := sorted(data.keys() - LABELS.keys()):
            raise MethodError(unknown[0], f"A judge has no option “{unknown[0]}”.")
        return cls(**data)

    def as_dict(self) -> dict[str, Any]:
        """Only what differs from the default, so that a new option changes no old fingerprint."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in dataclasses.asdict(self).items()
            if value != getattr(_DEFAULT, name)
        }

    @property
    def pass_threshold(self) -> float | None:
        return DEFAULT_THRESHOLDS.get(self.basis) if self.threshold is None else self.threshold

    def describe(self) -> dict[str, str]:
        """The basis and every option that is set, by label, for display and for diffs."""
        return {LABELS[name]: _show(name, value) for name, value in ({"basis": self.basis} | self.as_dict()).items()}

    def calls_model(self, wording: Wording) -> bool:
        if self.basis == Basis.CRITERIA:
            return not all(criterion.check for criterion in wording.criteria)
        return self.basis != Basis.EXTERNAL


LABELS: dict[str, str] = {option.name: option.metadata["label"] for option in dataclasses.fields(Method)}
_DEFAULT = Method()


def _show(name: str, value: Any) -> str:
    if name in CHOICES:
        return CHOICES[name].get(value, value)
    if name == "steps":
        return "\n".join(f"{number}. {step}" for number, step in enumerate(value, 1))
    if isinstance(value, dict):
        return ", ".join(f"“{word}” means {label}" for word, label in value.items())
    if isinstance(value, list):
        return ", ".join(_show("", part) for part in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
