"""A judge that can't work is refused before its first call, with the option to correct."""

import json

import pytest

from calibration.judging.judge import Judge
from registry.judges.method import BASES, LABELS, OPTIONS, Method, MethodError
from registry.judges.rules import validate_method
from registry.rubrics.scales import Scale
from registry.rubrics.wording import Criterion, Wording
from tests.judging.making import PARAGRAPH, by_criteria, holistic, own_prompt

PASS_FAIL = Scale.parse("pass-fail")
CHECK = Criterion("json", "Is it JSON?", check={"kind": "json", "field": "output"})
SCORE = {"verdict_type": "score", "threshold": 7}


@pytest.mark.parametrize(
    ("make", "options", "field"),
    [
        (own_prompt, {"basis": "magic"}, "basis"),
        (holistic, {"provider": "nobody"}, "provider"),
        (holistic, {"provider": ""}, "provider"),
        (holistic, {"model": " "}, "model"),
        (holistic, {"fields": ()}, "fields"),
        (holistic, {"fields": "answer"}, "fields"),
        (holistic, {"fields": ("a", "a")}, "fields"),
        (holistic, {"fields": ('a"b',)}, "fields"),
        (holistic, {"steps": ("Read {{context}}",)}, "fields"),
        (holistic, {"prompt": "Ignored?"}, "prompt"),
        (holistic, {"repeats": 0}, "repeats"),
        (holistic, {"repeats": 1.5}, "repeats"),
        (holistic, {"repeats": True}, "repeats"),
        (holistic, {"temperature": float("nan")}, "temperature"),
        (holistic, {"threshold": 4}, "threshold"),
        (holistic, {"scale": "1-5", "threshold": 0.5}, "threshold"),
        (holistic, {"provider": "anthropic", "temperature": 0}, "temperature"),
        (holistic, {"provider": "anthropic", "logprobs": True}, "logprobs"),
        (holistic, {"provider": "anthropic", "reasoning_effort": "minimal"}, "reasoning_effort"),
        (holistic, {"provider": "gemini", "seed": 1}, "seed"),
        (holistic, {"scale": "0-10", "logprobs": True}, "logprobs"),
        (holistic, {"scale": "pairwise"}, "candidates"),
        (holistic, {"scale": "pairwise", "candidates": ("answer", "answer")}, "candidates"),
        (holistic, {"candidates": ("question", "answer")}, "candidates"),
        (by_criteria, {"criteria": ()}, "basis"),
        (by_criteria, {"scale": "a,b"}, "basis"),
        (by_criteria, {"fields": ("question",)}, "fields"),
        (by_criteria, {"criteria": (CHECK,)}, "fields"),
        (by_criteria, {"criteria": (Criterion("a", "So?", check={"kind": "regex"}),)}, "basis"),
        (by_criteria, {"criteria": (Criterion("a", "So?", weight=0),), "aggregation": "mean"}, "aggregation"),
        (own_prompt, {"prompt": "{{question}} {{answer}} {{label}}"}, "fields"),
        (own_prompt, {"prompt": "{{question}}"}, "prompt"),
        (own_prompt, {"verdict_key": " "}, "verdict_key"),
        (own_prompt, {"threshold": 0.5}, "threshold"),
        (own_prompt, {"words": {"yes": "good", "no": "fail"}}, "words"),
        (own_prompt, {"words": {"yes": "pass", "YES": "fail"}}, "words"),
        (own_prompt, {"words": {"yes": "pass"}}, "words"),
        (own_prompt, {"verdict_type": "score"}, "threshold"),
        (own_prompt, {**SCORE, "score_range": (1, 5)}, "score_range"),
        (own_prompt, {**SCORE, "scale": "1-5"}, "verdict_type"),
    ],
)
def test_a_fault_names_its_option(make, options, field):
    with pytest.raises(MethodError) as raised:
        make(**options)
    assert raised.value.field == field


def test_a_holistic_judge_may_not_skip_a_check():
    method = Method(basis="holistic", provider="openai", model="small", fields=("output",))
    with pytest.raises(MethodError, match="would skip"):
        validate_method(method, PASS_FAIL, Wording(criteria=(CHECK,)))


def test_an_external_judge_is_valid_and_cannot_be_run():
    validate_method(Method(), PASS_FAIL, PARAGRAPH)
    with pytest.raises(MethodError, match="runs elsewhere"):
        Judge(PASS_FAIL, PARAGRAPH, Method())


def test_a_json_example_in_a_prompt_is_no_placeholder():
    judge = own_prompt(prompt='{{ answer }} Reply {{"verdict": "..."}}', fields=("answer",))
    assert judge.request_for({"answer": "Hi"})["messages"][0]["content"] == 'Hi Reply {{"verdict": "..."}}'


def test_braces_in_a_rubric_stay_text_unless_they_hold_a_name():
    judge = by_criteria(criteria=(Criterion("a", "Is {{7*7}} worked out in {{answer}}?"),))
    assert "Is {{7*7}} worked out in [field: answer]?" in judge.request_template()["messages"][0]["content"]
    with pytest.raises(MethodError, match="Criterion 1 names the field “anwser”"):
        by_criteria(criteria=(Criterion("a", "Is {{anwser}} right?"),))


def test_one_method_has_one_stored_form():
    from_form = Method(basis="prompt", temperature=0.0, repeats=3.0, words={"y": "pass", "n": "fail"}, logprobs=False)
    stored = {"basis": "prompt", "words": {"n": "fail", "y": "pass"}, "repeats": 3, "temperature": 0.0}
    assert json.dumps(from_form.as_dict()) == json.dumps(stored)
    assert Method.from_dict({**stored, "temperature": 0, "model": None}) == from_form
    assert Method().as_dict() == {}


@pytest.mark.parametrize("data", [{"temprature": 0}, ["basis"], {"words": {1: "pass"}}, {"logprobs": "no"}])
def test_a_file_with_a_wrong_option_is_refused(data):
    with pytest.raises(MethodError):
        Method.from_dict(data)


def test_every_option_belongs_to_a_basis_and_can_be_shown():
    assert set().union(*OPTIONS.values()) == LABELS.keys()
    assert Method(basis="holistic", steps=("Read", "Score"), temperature=0, logprobs=True).describe() == {
        "Basis": BASES["holistic"],
        "Evaluation steps": "1. Read\n2. Score",
        "Weight by token probabilities": "yes",
        "Temperature": "0",
    }
