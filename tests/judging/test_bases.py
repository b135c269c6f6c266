"""From levels, scores and repeats to a place on the scale."""

import asyncio
import json
from math import log

import pytest

from calibration.judging.caller import Caller
from calibration.judging.consensus import consensus
from calibration.judging.estimates import estimate
from registry.judges.outcomes import Answer, Outcome
from registry.rubrics.scales import Scale
from registry.rubrics.wording import Criterion
from tests.judging.making import CRITERIA, ITEM, ask, by_criteria, holistic, own_prompt, said
from tests.mock_model import Reply, verdicts

MEAN = {"aggregation": "mean"}
WEIGHTED = (Criterion("status", "A status?", weight=9), CRITERIA[1])
NAMES_FRIDAY = Criterion("day", "Names the day", check={"kind": "contains", "field": "answer", "value": "Friday"})


@pytest.mark.parametrize(
    ("options", "status", "tone", "expected", "score"),
    [
        ({}, "fully", "mostly", "pass", 0.9),
        ({}, "fully", "partial", "fail", 0.7),
        ({"threshold": 0.7}, "fully", "Partial", "pass", 0.7),
        (MEAN, "mostly", "partial", "pass", 0.8),
        (MEAN, "fully", "minor", "fail", 0.65),
        ({**MEAN, "criteria": WEIGHTED}, "fully", "none", "pass", 0.9),
        ({"scale": "1-5"}, "fully", "partial", "4", 0.7),
        ({}, "fully", "cannot judge", "abstained", None),
        ({}, "minor", "cannot judge", "fail", None),
        ({}, "fully", "good", "unreadable", None),
    ],
)
def test_levels_add_up(model, options, status, tone, expected, score):
    model.answer = verdicts(lambda _: {"status": status, "tone": tone})
    result = ask(model, by_criteria(**options))
    assert (said(result), result.answer.score) == (expected, score)


def test_no_criterion_is_skipped():
    reading = by_criteria().read('{"criteria": {"status": {"level": "fully"}}}', ITEM)
    assert (said(reading), reading.error) == ("unreadable", "The reply gives no level for the criterion “tone”.")


def test_no_model_outvotes_a_check(model):
    judge = by_criteria(criteria=(*WEIGHTED, NAMES_FRIDAY), **MEAN)
    result = ask(model, judge)
    assert said(result) == "fail"
    assert [(row["by"], row["level"]) for row in result.criteria] == [*[("model", "fully")] * 2, ("code", "none")]
    assert "Names the day" not in model.requests[0].system
    assert said(ask(model, judge, {**ITEM, "answer": "On Friday."})) == "pass"


def test_checks_alone_need_no_endpoint():
    async def run():
        async with Caller(None) as caller:
            return await caller.judge(judge, {**ITEM, "answer": "Friday"})

    judge = by_criteria(criteria=(NAMES_FRIDAY,), provider="", model="")
    result = asyncio.run(run())
    assert (said(result), result.cost, result.attempts, result.request) == ("pass", 0, 0, {})
    assert estimate(judge, [ITEM], items=5) == (0, 0)


@pytest.mark.parametrize(
    ("quote", "invented"),
    [
        ("left on Monday", False),
        ("“it  LEFT on **Monday**.”", False),
        ("It left … five days", False),
        ("", False),
        ("left on Friday", True),
        ("five days ... It left", True),
        ("my refund? It left", True),
    ],
)
def test_quotes_are_checked_against_the_item(quote, invented):
    entry = {"quote": quote, "level": "fully"}
    reading = by_criteria().read(json.dumps({"criteria": {"status": entry, "tone": entry}}), ITEM)
    assert (said(reading), reading.invented_quotes, reading.criteria[0]["invented"]) == ("pass", 2 * invented, invented)
    assert holistic().read(json.dumps({"quote": quote, "score": 5}), ITEM).invented_quotes == invented


@pytest.mark.parametrize(("stated", "kept"), [("High", "high"), (0.25, 0.25), (80, None), ("sure", None), ([], None)])
def test_confidence_is_a_band_or_a_share(stated, kept):
    assert holistic().read(json.dumps({"score": 5, "confidence": stated}), ITEM).answer.confidence == kept


@pytest.mark.parametrize(
    ("options", "decision", "expected", "score"),
    [
        ({}, "4", "pass", 0.75),
        ({}, "3", "fail", 0.5),
        ({"threshold": 0.5}, "3", "pass", 0.5),
        ({}, "cannot judge", "abstained", None),
        ({"scale": "0-10"}, "7", "7", 0.7),
        ({"scale": 'late,said "no",other (misc.)'}, "other (misc.)", "other (misc.)", None),
    ],
)
def test_a_holistic_answer_lands_on_the_scale(model, options, decision, expected, score):
    model.answer = verdicts(lambda _: decision)
    result = ask(model, holistic(**options))
    assert (said(result), result.answer.score) == (expected, score)


@pytest.mark.parametrize(("scale", "expected"), [("pass-fail", "fail"), ("1-5", "3")])
def test_token_probabilities_weight_the_score(model, scale, expected):
    odds = {"4": log(0.4), "3": log(0.2), " 2": log(0.2), "cannot": log(0.2)}
    model.script(Reply('{"explanation": "Took 5 days é", "score": "4"}', odds=odds))
    result = ask(model, holistic(scale, logprobs=True))
    assert (said(result), result.answer.score) == (expected, pytest.approx((3.25 - 1) / 4))
    assert model.requests[0].body["top_logprobs"] == 20


def test_absent_probabilities_are_an_error(model):
    model.script(Reply('{"score": "5"}', odds=None))
    result = ask(model, holistic(logprobs=True))
    assert (said(result), "token probabilities" in result.error) == ("error", True)


@pytest.mark.parametrize("make", [holistic, lambda *a, **k: own_prompt(*a, prompt="{{old}} or {{new}}?", **k)])
def test_a_swapped_order_is_mapped_back(model, make):
    judge = make("pairwise", fields=("old", "new"), candidates=("old", "new"))
    item = {"old": "Poor", "new": "Good"}

    def both_orders(decide):
        model.answer = verdicts(decide)
        return [said(ask(model, judge, item, swapped)) for swapped in (False, True)]

    assert both_orders(lambda prompt: "A" if prompt.index("Good") < prompt.index("Poor") else "B") == ["B", "B"]
    assert both_orders(lambda _: "A") == ["A", "B"]
    assert both_orders(lambda _: "tie") == ["tie", "tie"]
    assert "new" not in model.requests[0].prompt


def test_three_repeats_that_differ_are_unstable(model):
    words = iter(["pass", "fail", "pass"])
    model.answer = verdicts(lambda _: next(words))
    judge = by_criteria(repeats=3)
    answers = [ask(model, judge).answer for _ in range(judge.method.repeats)]
    assert consensus(judge.scale, answers) == (Answer(Outcome.JUDGED, "pass", "high", 1.0), True)
    assert model.calls == 3


@pytest.mark.parametrize(
    ("scale", "repeats", "expected", "unstable"),
    [
        ("pass-fail", "pass pass error", "pass", False),
        ("pass-fail", "pass error error", "error", False),
        ("pass-fail", "pass fail truncated", "truncated", True),
        ("pass-fail", "pass fail", "abstained", True),
        ("pass-fail", "abstained abstained error", "abstained", False),
        ("1-5", "1 5 4", "4", True),
        ("1-5", "5 error error", "error", False),
        ("1-5", "", "missing", False),
    ],
)
def test_consensus_needs_a_majority_of_all_repeats(scale, repeats, expected, unstable):
    scale = Scale.parse(scale)
    answers = [Answer(Outcome.JUDGED, w) if w in scale.labels else Answer(Outcome(w)) for w in repeats.split()]
    answer, differed = consensus(scale, answers)
    assert (answer.value or answer.outcome, differed) == (expected, unstable)
