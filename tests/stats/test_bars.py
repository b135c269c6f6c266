import subprocess
import sys

import pytest

from calibration.stats.bars import PRESETS, USES, BarError, Condition, assess, presets_for
from registry.judges.outcomes import Outcome
from tests.stats.making import GRADED, PAIRWISE, PASS_FAIL, PASS_MARK, SCALES, F, P, judged, result_of, row


def assessment(condition, rows):
    return assess([condition], result_of(rows))["conditions"][0]


def outcome(key, rows):
    return assess(PRESETS[key].conditions(PASS_FAIL), result_of(rows))["outcome"]


@pytest.mark.parametrize("preset", presets_for(PASS_FAIL), ids=lambda preset: preset.key)
def test_passing_everything_misses_every_preset_and_being_right_meets_it(preset):
    assert outcome(preset.key, judged(180, 0, 20, 0)) == "missed"
    assert outcome(preset.key, [row([P, P], P), row([F, F], F)] * 60) == "met"


@pytest.mark.parametrize("scale", SCALES, ids=str)
def test_presets_are_valid_conditions(scale):
    for preset in presets_for(scale):
        assert preset.use in USES
        for condition in preset.conditions(scale):
            condition.check(scale)
            assert Condition.from_dict(condition.as_dict()) == condition


def test_presets_follow_the_scale():
    figures = [PRESETS["monitoring"].conditions(scale)[0].figure for scale in (PAIRWISE, GRADED, PASS_MARK)]
    assert figures == ["kappa", "alpha", "pass_fail_kappa"]
    with pytest.raises(BarError, match="doesn't apply"):
        PRESETS["release-gate-proven"].conditions(PAIRWISE)


def test_nothing_is_never_enough():
    assert assess([], result_of(judged(50, 0, 0, 50)))["outcome"] == "undecided"
    assert outcome("monitoring", []) == outcome("release-gate", judged(10, 0, 0, 10)) == "undecided"
    assert outcome("monitoring", [row(P, Outcome.ERROR)] * 5) == "missed"


@pytest.mark.parametrize(
    ("figure", "at_least"), [("kappa", True), ("false_pass_rate", False), ("false_passes", False), ("brier", False)]
)
def test_a_figure_without_data_is_not_met(figure, at_least):
    found = assessment(Condition(figure, 0, at_least), judged(4, 0, 0, 0))
    assert found["state"] == "undecided" and found["why"]


def test_a_limit_reached_exactly_is_met():
    assert assessment(Condition("false_pass_rate", 1 - 0.9, False), judged(0, 0, 3, 27))["state"] == "met"
    assert assessment(Condition("kappa", 0.6, True), judged(40, 10, 10, 40))["state"] == "met"


def test_a_near_miss_is_not_shown_as_the_limit():
    found = assessment(Condition("kappa", 0.6, True), judged(399, 101, 100, 400))
    assert (found["state"], found["shown"]) == ("missed", "0.598")


@pytest.mark.parametrize(("limit", "enough"), [(0.1, 29), (0.05, 59)])
def test_a_bound_says_how_many_labels_settle_it(limit, enough):
    condition = Condition("false_pass_rate", limit, False, bound=True)
    found = assessment(condition, judged(14, 0, 0, 16))
    assert (found["state"], found["labels_needed"]) == ("undecided", enough - 16)
    assert "17.1%" in found["why"]
    assert [assessment(condition, judged(0, 0, 0, fails))["state"] for fails in (enough - 1, enough)] == [
        "undecided",
        "met",
    ]


def test_a_bound_on_an_index():
    def state(limit, times=1):
        return assessment(Condition("kappa", limit, True, bound=True), judged(18, 2, 2, 18) * times)

    assert [state(limit)["state"] for limit in (0.4, 0.7, 0.97)] == ["met", "undecided", "missed"]
    assert state(0.7, 2 + state(0.7)["labels_needed"] // 40)["state"] == "met"
    assert state(0.8)["labels_needed"] is None


def test_a_condition_on_a_slice():
    rows = [
        *judged(20, 0, 0, 0, slices={"language": "en"}),
        *judged(5, 5, 0, 0, slices={"language": "de"}),
        *judged(3, 0, 0, 0, slices={"language": "fr"}),
    ]
    conditions = [Condition("agreement", 0.8, True, False, "language", value) for value in ("en", "de", "fr", "nl")]
    assessed = assess(conditions, result_of(rows))
    assert [each["state"] for each in assessed["conditions"]] == ["met", "missed", "undecided", "undecided"]
    assert assessed["outcome"] == "missed"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"figure": "luck"}, "no figure"),
        ({"figure": "lean"}, "doesn't apply"),
        ({"limit": 10}, "0% to 100%"),
        ({"limit": float("nan")}, "0% to 100%"),
        ({"limit": "0.5"}, "0% to 100%"),
        ({"at_least": "no"}, "true or false"),
        ({"figure": "labelled"}, "whole number"),
        ({"figure": "labelled", "limit": 30, "bound": True}, "no interval"),
        ({"slice_name": "language"}, "both"),
        ({"colour": "red"}, "has a figure"),
    ],
)
def test_bad_conditions(change, message):
    with pytest.raises(BarError, match=message):
        Condition.from_dict({"figure": "agreement", "limit": 0.5, "at_least": True} | change).check(PASS_FAIL)


@pytest.mark.parametrize(
    ("condition", "sentence"),
    [
        (Condition("false_pass_rate", 0.1, False), "False passes on at most 10% of failures"),
        (Condition("labelled", 1000, True), "At least 1,000 labelled rows"),
        (
            Condition("kappa", 0.625, True, True, "topic", "tax"),
            "Kappa at least 0.625 where topic is tax, with 95% confidence",
        ),
    ],
)
def test_conditions_read_as_sentences(condition, sentence):
    assert str(condition) == sentence


def test_what_pages_import_loads_no_numpy():
    modules = ", ".join(f"calibration.stats.{name}" for name in ("bars", "catalogue", "rows", "wording"))
    code = f"import sys, {modules}; print(sorted({{'numpy', 'scipy', 'django'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
