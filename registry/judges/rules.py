"""Whether a method can judge under a rubric. No Django here."""

import re
from collections.abc import Callable, Iterator

from registry.judges.method import CHOICES, LABELS, MOST_REPEATS, OPTIONS, Basis, Method, MethodError
from registry.judges.providers import PARAMETERS, PROVIDERS
from registry.rubrics.checks import check_fields, placeholders, validate_check
from registry.rubrics.scales import CANNOT_JUDGE, Kind, Scale, fold
from registry.rubrics.wording import Wording

Faults = Iterator[tuple[str, str]]

_NAME = re.compile(r"[\w .-]+")
_LIMITS = {
    "repeats": (1, MOST_REPEATS),
    "temperature": (0, 2),
    "top_p": (0, 1),
    "top_k": (1, 10_000),
    "seed": (0, 2**53),
    "max_tokens": (1, 1_000_000),
}


def validate_method(method: Method, scale: Scale, wording: Wording) -> None:
    """Raise `MethodError` for the first fault."""
    for rules in (_option_faults, *_RULES.get(method.basis, ())):
        for name, message in rules(method, scale, wording):
            raise MethodError(name, message)


def _named_fields(method: Method, wording: Wording) -> dict[str, str]:
    """The item fields that placeholders and checks ask for, each with a place that names it."""
    if method.basis == Basis.PROMPT:
        return dict.fromkeys(placeholders(f"{method.system}\n{method.prompt}"), "The prompt")
    texts = {"The rubric": [wording.paragraph, *wording.meanings.values()], "An evaluation step": [*method.steps]}
    named: dict[str, str] = {}
    for number, criterion in enumerate(wording.criteria, 1):
        if criterion.check:
            named |= dict.fromkeys(check_fields(criterion.check), f"The check of criterion {number}")
        else:
            texts[f"Criterion {number}"] = [criterion.question, criterion.examples, *criterion.anchors.values()]
    for place, lines in texts.items():
        # People read a rubric too, and it may quote a template. Only a name can be a mistyped field.
        named |= dict.fromkeys(filter(_NAME.fullmatch, placeholders("\n".join(lines))), place)
    return named


def _option_faults(method: Method, scale: Scale, wording: Wording) -> Faults:
    for name, value in method.as_dict().items():
        if name in CHOICES and value not in CHOICES[name]:
            yield name, f"“{LABELS[name]}” must be one of: {', '.join(CHOICES[name])}."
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
    for name, place in _named_fields(method, wording).items():
        if name not in method.fields:
            yield "fields", f"{place} names the field “{name}”, which the judge doesn't see. Add it, or reword that."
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
    named = _named_fields(method, wording)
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
