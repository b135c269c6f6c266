"""How a judge comes to its verdict: all of a version's fingerprint beside the rubric. No Django here."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from registry.judges.providers import PARAMETERS, PROVIDERS, SAMPLING
from registry.rubrics.checks import as_number, check_fields, placeholders, validate_check
from registry.rubrics.scales import CANNOT_JUDGE, Kind, Scale, fold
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

_CHOICES = {
    "basis": BASES,
    "provider": {key: provider.name for key, provider in PROVIDERS.items()},
    "aggregation": AGGREGATIONS,
    "verdict_format": VERDICT_FORMATS,
    "verdict_type": VERDICT_TYPES,
}
_LIMITS = {
    "repeats": (1, MOST_REPEATS),
    "temperature": (0, 2),
    "top_p": (0, 1),
    "top_k": (1, 10_000),
    "seed": (0, 2**53),
    "max_tokens": (1, 1_000_000),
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
    def from_dict(cls, data: Mapping[str, Any]) -> "Method":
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

    def named_fields(self, wording: Wording) -> list[str]:
        """The item fields that placeholders and checks ask for."""
        if self.basis == Basis.PROMPT:
            return placeholders(f"{self.system}\n{self.prompt}")
        texts, checked = [wording.paragraph, *wording.meanings.values(), *self.steps], []
        for criterion in wording.criteria:
            if criterion.check:
                checked += check_fields(criterion.check)
            else:
                texts += [criterion.question, criterion.examples, *criterion.anchors.values()]
        return list(dict.fromkeys([*placeholders("\n".join(texts)), *checked]))

    def calls_model(self, wording: Wording) -> bool:
        if self.basis == Basis.CRITERIA:
            return not all(criterion.check for criterion in wording.criteria)
        return self.basis != Basis.EXTERNAL

    def validate(self, scale: Scale, wording: Wording) -> None:
        """Raise `MethodError` unless this method can judge under this rubric."""
        for rules in (_option_faults, *_RULES.get(self.basis, ())):
            for name, message in rules(self, scale, wording):
                raise MethodError(name, message)


LABELS: dict[str, str] = {option.name: option.metadata["label"] for option in dataclasses.fields(Method)}
_DEFAULT = Method()


def _show(name: str, value: Any) -> str:
    if name in _CHOICES:
        return _CHOICES[name].get(value, value)
    if name == "steps":
        return "\n".join(f"{number}. {step}" for number, step in enumerate(value, 1))
    if isinstance(value, dict):
        return ", ".join(f"“{word}” means {label}" for word, label in value.items())
    if isinstance(value, list):
        return ", ".join(_show("", part) for part in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


Faults = Iterator[tuple[str, str]]


def _option_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    for name, value in method.as_dict().items():
        if name in _CHOICES and value not in _CHOICES[name]:
            yield name, f"“{LABELS[name]}” must be one of: {', '.join(_CHOICES[name])}."
        if name not in OPTIONS[method.basis]:
            yield name, f"“{LABELS[name]}” has no effect on the {method.basis} basis. Clear it."
        if name in _LIMITS and not _LIMITS[name][0] <= value <= _LIMITS[name][1]:
            yield name, f"“{LABELS[name]}” must be from {_LIMITS[name][0]} to {_LIMITS[name][1]:,}."
    if len(set(method.fields)) < len(method.fields) or not all(name.strip() for name in method.fields):
        yield "fields", "List each field once, by its name."


def _provider_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    if not method.calls_model(wording):
        return
    if not method.provider:
        yield "provider", "Choose the provider that serves the model."
    if not method.model.strip():
        yield "model", "Name the model."
    provider = PROVIDERS[method.provider]
    for name in method.as_dict():
        if name in PARAMETERS - provider.parameters:
            yield name, f"{provider.name} does not take “{LABELS[name]}”. Clear it, or choose another provider."
    if method.reasoning_effort and method.reasoning_effort not in provider.efforts:
        yield "reasoning_effort", f"{provider.name} takes one of these efforts: {', '.join(provider.efforts)}."


def _field_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    if not method.fields:
        yield "fields", "List the item fields that the judge sees."
    for name in method.fields:
        # The exported request names every field in a placeholder.
        if placeholders("{{" + name + "}}") != [name]:
            yield "fields", f"Rename the field “{name}”: braces, double quotes and outer spaces can't be in its name."
    for name in method.named_fields(wording):
        if name not in method.fields:
            yield (
                "fields",
                f"A placeholder or a check names “{name}”, which is not among the fields that the judge sees.",
            )
    if scale.kind != Kind.PAIRWISE:
        if method.candidates:
            yield "candidates", "Only a pairwise judge compares two fields."
    elif len(method.candidates) != 2 or len(set(method.candidates) & set(method.fields)) != 2:
        yield "candidates", "Name the two fields to compare, A then B, from those that the judge sees."


def _threshold_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    if method.threshold is None:
        return
    if scale.kind != Kind.PASS_FAIL or (method.basis == Basis.PROMPT and method.verdict_type != "score"):
        yield "threshold", "A threshold turns a score into pass or fail, which this judge does not do. Clear it."
    if method.basis != Basis.PROMPT and not 0 < method.threshold <= 1:
        yield "threshold", "The threshold must be above 0 and at most 1."


def _criteria_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    if scale.kind not in (Kind.PASS_FAIL, Kind.GRADED):
        yield "basis", f"Levels add up to a pass or a grade, not to {scale}. Choose the holistic basis."
    if not wording.criteria:
        yield "basis", "This rubric has no criteria. Choose the holistic basis."
    weights = [criterion.weight for criterion in wording.criteria]
    if method.aggregation == "mean" and (min(weights) < 0 or not sum(weights)):
        yield "aggregation", "A weighted mean needs criteria with weights above 0."
    for criterion in wording.criteria:
        try:
            if criterion.check:
                validate_check(criterion.check)
        except ValueError as error:
            yield "basis", f"The rubric's check “{criterion.key}” can't be run. {error}"


def _holistic_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    if any(criterion.check for criterion in wording.criteria):
        yield "basis", "This rubric has checks in code, which a holistic judge would skip. Choose the criteria basis."
    if not (wording.paragraph.strip() or wording.criteria or wording.meanings):
        yield "basis", "This rubric has no wording for the model to read. Add some, or use your own prompt."
    # A longer grade may be split over several tokens, and then its probability is not reported.
    single_digits = scale.kind == Kind.GRADED and all(len(grade) == 1 for grade in scale.labels)
    if method.logprobs and not (single_digits or scale.kind == Kind.PASS_FAIL):
        yield "logprobs", "Token probabilities can weight only pass-fail, or grades between 0 and 9."


def _prompt_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    if not method.prompt.strip():
        yield "prompt", "Paste the prompt, with a {{placeholder}} for each item field."
    named = method.named_fields(wording)
    for name in method.fields:
        if name not in named:
            yield "prompt", f"The prompt has no {{{{{name}}}}}, so the judge would not see that field."
    if not method.verdict_key.strip():
        yield "verdict_key", "Give the JSON key or the line prefix that comes before the verdict."


def _verdict_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    if method.verdict_type == "label":
        for word, label in method.words.items():
            if not fold(word) or label not in (*scale.labels, CANNOT_JUDGE):
                yield "words", f"“{word}” must be a word that stands for {scale}, or for {CANNOT_JUDGE}."
        if len(set(map(fold, method.words))) < len(method.words):
            yield "words", "A word is listed twice. Letter case is ignored."
        if method.words and len(set(method.words.values()) - {CANNOT_JUDGE}) < 2:
            yield "words", "Only the words listed are read, so list one for every label that the prompt can give."
        if method.score_range:
            yield "score_range", "A range applies to a score, not to a label. Clear it."
        return
    if scale.kind != Kind.PASS_FAIL:
        yield "verdict_type", "A score needs a pass-fail rubric. On any other scale, read the verdict as a label."
    if method.words:
        yield "words", "Own words apply to a label, not to a score. Clear them."
    if method.threshold is None:
        yield "threshold", "Give the lowest score that passes."
    elif (ends := method.score_range) and not (len(ends) == 2 and ends[0] < method.threshold <= ends[1]):
        yield "score_range", "Give the lowest and the highest score, with the threshold between them."


_SHARED_RULES = (_provider_faults, _field_faults, _threshold_faults)
_RULES: dict[str, tuple[Callable[[Method, Scale, Wording], Faults], ...]] = {
    Basis.CRITERIA: (_criteria_faults, *_SHARED_RULES),
    Basis.HOLISTIC: (_holistic_faults, *_SHARED_RULES),
    Basis.PROMPT: (_prompt_faults, _verdict_faults, *_SHARED_RULES),
}
