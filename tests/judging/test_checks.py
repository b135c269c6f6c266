"""Criteria that code decides."""

import pytest

from registry.rubrics.checks import describe_check, run_check, validate_check

EQUALS = {"kind": "equals", "field": "answer", "value": "{{expected}}"}
CONTAINS = {"kind": "contains", "field": "answer", "value": "refund"}
JSON = {"kind": "json", "field": "answer"}
RANGE = {"kind": "range", "field": "answer", "low": 0, "high": "10"}
TURNS = [{"role": "user", "content": "My refund?"}, {"role": "assistant", "content": "42"}]


@pytest.mark.parametrize(
    ("check", "passing", "failing"),
    [
        (EQUALS, ["42", " 42\n", 42, TURNS], ["42.0", "{{expected}}", "", None]),
        (CONTAINS, ["A refund.", ["One", "refund"]], ["A Refund.", TURNS]),
        ({**CONTAINS, "value": "{{empty}}"}, [], ["Anything"]),
        (JSON, ['{"a": 1}', "[]", {"a": 1}], ["{'a': 1}", "NaN", "", "```json\n{}\n```"]),
        (RANGE, ["0", 10, " 1e1 ", 2.5], ["-1", "10.01", "nan", "5 kg", True, ""]),
    ],
)
def test_a_check_decides(check, passing, failing):
    validate_check(check)
    results = [run_check(check, {"answer": answer, "expected": "42", "empty": ""})[0] for answer in passing + failing]
    assert results == [True] * len(passing) + [False] * len(failing)


def test_a_check_says_what_it_asks_and_what_it_found():
    assert describe_check(RANGE) == "“answer” is a number of at least 0 and at most 10"
    assert run_check(EQUALS, {"answer": "a", "expected": "b"}) == (False, "“answer” does not equal “b”.")
    assert run_check(EQUALS, {"answer": "a"}) == (False, "The item has no field “expected”.")


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("json", "Choose a kind"),
        ({"kind": ["json"]}, "Choose a kind"),
        ({"kind": "json"}, "Name the item field"),
        ({**JSON, "value": "x"}, "takes no “value”"),
        ({**CONTAINS, "value": " "}, "Give the text"),
        ({**RANGE, "low": None, "high": ""}, "lowest number"),
        ({**RANGE, "low": "few"}, "as numbers"),
        ({**RANGE, "low": 11}, "above the highest"),
    ],
)
def test_a_check_that_cannot_run_is_refused(check, words):
    with pytest.raises(ValueError, match=words):
        validate_check(check)
