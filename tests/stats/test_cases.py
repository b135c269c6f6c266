"""Small inputs whose right result is known, most of which broke other tools."""

import pytest
from pytest import approx

from calibration.stats.measure import MOST_VALUES
from calibration.stats.rows import Row, RowKind, row_kind, settle
from registry.judges.outcomes import NO_ANSWER, Outcome
from registry.rubrics.scales import UNCLEAR, Scale
from tests.stats.making import (
    CATEGORIES,
    GRADED,
    PAIRWISE,
    PASS_FAIL,
    PASS_MARK,
    RELEVANCE,
    F,
    P,
    judged,
    result_of,
    row,
    said,
    values_of,
)


def test_the_two_errors_are_told_apart():
    result = result_of(judged(171, 9, 4, 16))
    expected = {"agreement": 0.935, "false_pass_rate": 0.2, "false_fail_rate": 0.05, "contamination": 4 / 175}
    assert {name: result["figures"][name]["value"] for name in expected} == approx(expected)
    assert result["confusion"] == {"labels": [P, F], "counts": [[171, 9], [4, 16]]}
    assert result["constant"] == {"label": P, "agreement": 0.9}


def test_one_label_everywhere_leaves_kappa_undefined():
    figures = result_of(judged(4, 0, 0, 0))["figures"]
    assert figures["agreement"]["value"] == 1
    assert figures["kappa"] == {"value": None, "reason": "everyone gave the same label"}
    assert figures["false_pass_rate"]["value"] is None


def test_a_lone_label_does_not_make_alpha_defined():
    assert values_of([row([P, P], P), row([P, P], P), row([F], P)])["human_alpha"] is None


def test_unused_grades_keep_their_place():
    rows = [row(label, verdict, GRADED) for label, verdict in zip("125521", "255211", strict=True)]
    assert values_of(rows, GRADED)["weighted_kappa"] == approx(0.4231, abs=5e-5)


def test_errors_lower_coverage_and_nothing_else():
    result = result_of([*judged(2, 0, 0, 2), row(P, Outcome.ERROR), row(F, Outcome.ERROR)])
    assert (result["figures"]["kappa"]["value"], result["figures"]["kappa"]["n"]) == (1, 4)
    assert result["figures"]["coverage"]["value"] == approx(4 / 6)
    assert result["unjudged"] == {"error": {P: 1, F: 1}}


def test_ordinal_alpha():
    pairs = [(0, 0), (0, 1), (1, 1), (1, 3), (2, 3), (3, 3)]
    by_judge = values_of([row(one, other, RELEVANCE) for one, other in pairs], RELEVANCE)["alpha"]
    by_raters = values_of([row(list(pair), 0, RELEVANCE) for pair in pairs], RELEVANCE)["human_alpha"]
    assert by_judge == by_raters == approx(0.6956, abs=5e-5)


def test_nominal_alpha_with_uneven_rows():
    rows = [row(labels, P) for labels in ([P, P, P], [F, F], [P, F, F], [P])]
    assert values_of(rows)["human_alpha"] == approx(0.5625)


def test_a_raters_last_label_counts_once():
    result = result_of([Row(F, [("ann", P), ("ann", F), ("bo", F)], said(F))])
    assert result["figures"]["human_agreement"]["value"] == result["figures"]["human_agreement"]["n"] == 1


def test_rows_without_a_reference_are_unlabelled_or_unresolved():
    rows = [row([], P), row([P, F], P), row(UNCLEAR, P), Row(None, [], said(P), adjudicated=True), row(P, P)]
    values = values_of(rows)
    assert [values[name] for name in ("unlabelled", "labelled", "unresolved", "unresolved_rate")] == [1, 4, 3, 0.75]


def test_lowest_coverage_finds_the_label_that_the_judge_ducks():
    figures = result_of([*judged(90, 0, 0, 2), *[row(F, Outcome.ABSTAINED)] * 8])["figures"]
    assert (figures["lowest_coverage"]["value"], figures["lowest_coverage"]["label"]) == (0.2, F)
    assert figures["abstention_rate"]["value"] == 0.08


def test_a_verdict_off_the_scale_is_unreadable():
    assert result_of([row(P, "maybe")])["unjudged"] == {"unreadable": {P: 1}}


@pytest.mark.parametrize(
    ("scale", "given", "kind"),
    [
        (PASS_FAIL, row(F, P), RowKind.FALSE_PASS),
        (PASS_FAIL, row(P, F), RowKind.FALSE_FAIL),
        (PASS_FAIL, row(P, P), RowKind.AGREE),
        (PASS_FAIL, row(P, Outcome.REFUSED), RowKind.UNJUDGED),
        (PASS_FAIL, row([P, F], P), RowKind.UNRESOLVED),
        (PASS_FAIL, row([], P), RowKind.UNLABELLED),
        (PASS_MARK, row(3, 4), RowKind.FALSE_PASS),
        (PASS_MARK, row(5, 4), RowKind.DISAGREE),
        (PAIRWISE, row("A", "A", swapped=said("B")), RowKind.DISAGREE),
    ],
)
def test_row_kind(scale, given, kind):
    assert row_kind(scale, given) == kind


@pytest.mark.parametrize(
    ("answer", "swapped", "settled"),
    [
        (said("A"), None, said("A")),
        (said("A", 0.9), said("A", 0.6), said("A", 0.6)),
        (said("A", "medium"), said("A", "high"), said("A", "medium")),
        (said("A", 0.9), said("B"), said("tie")),
        (said("A"), NO_ANSWER, NO_ANSWER),
        (said(Outcome.ERROR), said("A"), said(Outcome.ERROR)),
    ],
)
def test_settle(answer, swapped, settled):
    assert settle(answer, swapped) == settled


def test_position_figures_count_calls_over_both_orders():
    rows = [row("A", one, swapped=said(other)) for one, other in ["AB", "AA", ("tie", "B"), ("A", Outcome.ERROR)]]
    figures = result_of(rows, PAIRWISE)["figures"]
    assert (figures["swap_consistency"]["count"], figures["swap_consistency"]["n"]) == (1, 3)
    assert (figures["first_position_rate"]["count"], figures["first_position_rate"]["n"]) == (4, 5)


def test_errors_per_category():
    rows = [row("tone", "facts"), row("tone", "tone"), row("facts", "facts")]
    errors = result_of(rows, CATEGORIES)["categories"]
    assert (errors["tone"]["missed"]["value"], errors["tone"]["mistaken_for"]) == (0.5, "facts")
    assert (errors["facts"]["wrong"]["value"], errors["format"]["missed"]["value"]) == (0.5, None)


@pytest.mark.parametrize(
    ("grades_and_ranks", "ndcg"),
    [
        ([(1, 1), (3, None)], 0.2754),
        ([(0, 1), (0, 2)], 0),
        ([(3, 3)], 0.5),
        ([(3, 11), (0, 1)], 0),
        ([(3, 1), (0, 1)], 0.8155),
    ],
    ids=["unretrieved", "nothing relevant", "ranks with no row", "past ten", "tied ranks"],
)
def test_ndcg(grades_and_ranks, ndcg):
    rows = [row(grade, grade, group="q", ranks={"bm25": rank} if rank else {}) for grade, rank in grades_and_ranks]
    assert result_of(rows, RELEVANCE)["ranking"]["queries"][0]["reference"] == approx(ndcg, abs=5e-5)


@pytest.mark.parametrize(("grades", "same"), [((2, 1), True), ((1, 2), False)])
def test_order_of_rankers(grades, same):
    rows = [
        row(3, grades[0], group="q", ranks={"old": 2, "new": 1}),
        row(0, grades[1], group="q", ranks={"old": 1, "new": 2}),
    ]
    assert result_of(rows, RELEVANCE)["ranking"]["same_order"] is same


def test_the_threshold_stops_where_the_judge_gets_unreliable():
    rows = [
        *judged(100, 0, 0, 0, confidence=0.95),
        *judged(97, 3, 0, 0, confidence=0.8),
        *judged(50, 50, 0, 0, confidence=0.6),
    ]
    confidence = result_of(rows)["confidence"]
    assert [each["threshold"] for each in confidence["certified"]] == [0.8, 0.8, 0.8]
    assert confidence["certified"][0]["automated"]["count"] == 200
    assert confidence["informative"] is True


@pytest.mark.parametrize(("sure_rows", "at_a_tenth"), [(28, None), (29, "high")])
def test_a_threshold_needs_enough_rows_above_it(sure_rows, at_a_tenth):
    rows = [*judged(sure_rows, 0, 0, 0, confidence="high"), *judged(20, 20, 0, 0, confidence="low")]
    result = result_of(rows)
    # Fourteen rows are enough where a fifth may be wrong.
    assert [each["threshold"] for each in result["confidence"]["certified"]] == [None, at_a_tenth, "high"]
    assert [band["name"] for band in result["confidence"]["bands"]] == ["low", "high"]
    assert "brier" not in result["figures"]


def test_a_field_with_many_values_keeps_the_largest_and_the_needed():
    rows = [row(P, P, slices={"user": f"u{number:03}"}) for number in range(300)]
    result = result_of([*rows, *judged(5, 0, 0, 5, slices={"user": "zed"})], needed_slices=[("user", "u299")])
    users = result["slices"]["user"]
    assert len(users) == MOST_VALUES + 1 == 301 - result["slices_left_out"]["user"]
    assert users["u299"]["too_few"] and "too_few" not in users["zed"]


def test_the_longest_scale():
    scale = Scale.parse("0-100")
    figures = result_of([row([grade, grade], grade + 2) for grade in range(90)], scale)["figures"]
    assert figures["lean"]["value"] == 2
    assert 0.8 < figures["weighted_kappa"]["low"] < figures["weighted_kappa"]["value"] < 1
