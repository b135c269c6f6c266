"""From a reply to a place on the scale, for each basis."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from calibration.judging.prompts import holistic_question
from calibration.judging.replies import Material, Unreadable, json_verdict, line_verdict, plain_word
from registry.judges.method import Method
from registry.judges.outcomes import CONFIDENCE_BANDS, Answer, Outcome
from registry.rubrics.checks import Fields, as_number, run_check
from registry.rubrics.scales import CANNOT_JUDGE, FAIL, PASS, Kind, Scale, fold
from registry.rubrics.wording import LEVELS, Wording

_EXPLANATION_KEYS = ("explanation", "reasoning", "reason", "rationale", "critique", "feedback")


class Token(NamedTuple):
    text: str
    alternatives: Sequence[tuple[str, float]]
    """The likeliest tokens at this place, with their log probabilities."""


class Case(NamedTuple):
    """A reply, with all that is needed to read it."""

    scale: Scale
    wording: Wording
    method: Method
    fields: Fields
    material: Material
    text: str
    tokens: Sequence[Token]


@dataclass
class Reading:
    answer: Answer
    reasoning: str = ""
    quote: str = ""
    """The evidence for a verdict that has no criteria."""
    criteria: list[dict[str, Any]] = field(default_factory=list)
    """For each criterion: key, level, explanation, quote, invented, and by ("code" or "model")."""
    invented_quotes: int = 0
    error: str = ""


def _read_word(lookup: Callable[[str], Any], value: Any) -> Any:
    """What a word stands for: as written first, since a category's name may end in a bracket or a full stop."""
    word = plain_word(value)
    for spelling in (fold(value), word) if isinstance(value, str) else (word,):
        if (found := lookup(spelling)) is not None:
            return found
    if word.replace("_", " ") == CANNOT_JUDGE:
        return CANNOT_JUDGE
    raise Unreadable("The reply's verdict is not one of the answers allowed.")


def _string(found: Mapping[str, Any], *keys: str) -> str:
    text = next((found[key] for key in keys if isinstance(found.get(key), str)), "")
    # JSON can spell half of a surrogate pair, which no database can store.
    return text.encode(errors="replace").decode()


def _confidence(found: Mapping[str, Any]) -> float | str | None:
    word = plain_word(found.get("confidence"))
    if word in CONFIDENCE_BANDS:
        return word
    number = as_number(word)
    return number if number is not None and 0 <= number <= 1 else None


def _label_for(score: float, case: Case) -> str:
    """Pass or fail by the threshold, or the nearest grade to a score from 0 to 1. A half rounds down."""
    threshold, labels = case.method.pass_threshold, case.scale.labels
    if case.scale.kind == Kind.PASS_FAIL:
        return PASS if threshold is not None and score >= threshold else FAIL
    return labels[math.ceil(round(score * (len(labels) - 1), 6) - 0.5)]


def _reading(case: Case, label: str, found: Mapping[str, Any], score: float | None = None) -> Reading:
    abstained, quote = label == CANNOT_JUDGE, _string(found, "quote")
    answer = Answer(Outcome.ABSTAINED) if abstained else Answer(Outcome.JUDGED, label, _confidence(found), score)
    reasoning = _string(found, *_EXPLANATION_KEYS)
    return Reading(answer, reasoning, quote, invented_quotes=int(bool(quote) and case.material.lacks_quote(quote)))


def _levels(keys: Sequence[str], given: Any) -> dict[str, str]:
    levels = {}
    for key in keys:
        entry = given.get(key.casefold()) if isinstance(given, dict) else None
        if not isinstance(entry, dict) or "level" not in entry:
            raise Unreadable(f"The reply gives no level for the criterion “{key}”.")
        levels[key] = _read_word(lambda word: word if word in LEVELS else None, entry["level"])
    return levels


def _aggregate(case: Case, rows: Sequence[dict[str, Any]], unknown: float) -> float:
    if any(row["by"] == "code" and row["level"] == "none" for row in rows):
        return 0.0
    values = [float(LEVELS.get(row["level"], unknown)) for row in rows]
    if case.method.aggregation == "weakest":
        return min(values)
    weights = [criterion.weight for criterion in case.wording.criteria]
    # Rounded, or the mean of 0.7 and 0.9 could miss a threshold of 0.8.
    return round(sum(value * weight for value, weight in zip(values, weights, strict=True)) / sum(weights), 9)


def read_criteria(case: Case) -> Reading:
    levels: dict[str, str] = {}
    found: dict[str, Any] = {}
    if asked := [criterion.key for criterion in case.wording.criteria if not criterion.check]:
        levels, found = json_verdict(case.text, "criteria", case.material, partial(_levels, asked))
    rows: list[dict[str, Any]] = []
    for criterion in case.wording.criteria:
        if criterion.check:
            passed, explanation = run_check(criterion.check, case.fields)
            level, quote = "fully" if passed else "none", ""
        else:
            entry = found["criteria"][criterion.key.casefold()]
            level, explanation, quote = levels[criterion.key], _string(entry, "explanation"), _string(entry, "quote")
        rows.append(
            {
                "key": criterion.key,
                "level": level,
                "explanation": explanation,
                "quote": quote,
                "invented": bool(quote) and case.material.lacks_quote(quote),
                "by": "code" if criterion.check else "model",
            }
        )
    # A criterion that the model can't judge leaves the verdict standing only where no level could change it.
    worst, best = _aggregate(case, rows, unknown=0), _aggregate(case, rows, unknown=1)
    label = _label_for(worst, case) if _label_for(worst, case) == _label_for(best, case) else CANNOT_JUDGE
    return Reading(
        _reading(case, label, found, worst if worst == best else None).answer,
        "\n".join(f"{row['key']} ({row['level']}): {row['explanation']}" for row in rows),
        criteria=rows,
        invented_quotes=sum(row["invented"] for row in rows),
    )


def _expected_grade(tokens: Sequence[Token], key: str, grade: str, choices: Scale) -> float | None:
    """The mean of the grades that the model weighed where it wrote its own, by their probabilities."""
    places = list(re.finditer(rf'"{key}"\s*:\s*"?(\d)', "".join(token.text for token in tokens), re.IGNORECASE))
    if not places or places[-1][1] != grade:
        return None
    offset = places[-1].start(1)
    for token in tokens:
        offset -= len(token.text)
        if offset < 0:
            break
    weighed = [
        (int(word), math.exp(min(logprob, 0)))
        for text, logprob in token.alternatives
        if (word := text.strip(' \n":,}')) in choices.labels
    ]
    total = sum(probability for _, probability in weighed)
    if not total or int(grade) not in dict(weighed):
        return None
    return sum(value * probability for value, probability in weighed) / total


def read_holistic(case: Case) -> Reading:
    key, choices = holistic_question(case.scale)
    label, found = json_verdict(case.text, key, case.material, partial(_read_word, choices.read))
    if label == CANNOT_JUDGE or choices.kind != Kind.GRADED:
        return _reading(case, label, found)
    grade = _expected_grade(case.tokens, key, label, choices) if case.method.logprobs else int(label)
    if grade is None:
        problem = "This judge weights by token probabilities, and the endpoint gave none for the score."
        return Reading(Answer(Outcome.ERROR), error=problem)
    low, high = int(choices.labels[0]), int(choices.labels[-1])
    score = round((grade - low) / (high - low), 9)
    return _reading(case, _label_for(score, case), found, score)


def _own_score(ends: Sequence[float], word: str) -> float | None:
    word, slash, out_of = word.partition("/")
    score = as_number(word)
    if score is None or (slash and not (ends and as_number(out_of) == ends[1])):
        return None
    return score if not ends or ends[0] <= score <= ends[1] else None


def read_own_prompt(case: Case) -> Reading:
    method = case.method
    lookup: Callable[[str], Any] = case.scale.read
    if method.verdict_type == "score":
        lookup = partial(_own_score, method.score_range)
    elif method.words:
        # Only these: where a team's "yes" means fail, the scale's own "true" must not mean pass.
        lookup = {fold(word): label for word, label in method.words.items()}.get
    read = partial(_read_word, lookup)
    if method.verdict_format == "json":
        verdict, found = json_verdict(case.text, method.verdict_key, case.material, read)
    elif method.verdict_format == "line":
        verdict = line_verdict(case.text, method.verdict_key, case.material, read)
        found = {"explanation": case.text.strip()}
    else:
        verdict, found = read(case.text), {}
    if isinstance(verdict, float):
        return _reading(case, _label_for(verdict, case), found, verdict)
    return _reading(case, verdict, found)
