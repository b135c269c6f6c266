"""Random rows, against other libraries' results and against the definitions written out plainly."""

from itertools import combinations

import krippendorff
import numpy as np
import pytest
from pytest import approx
lazy from scipy import stats
lazy from sklearn import metrics

from calibration.stats.rows import settle
from registry.rubrics.scales import UNCLEAR, Kind
from tests.stats.making import CATEGORIES, GRADED, PAIRWISE, PASS_FAIL, RATERS, RELEVANCE, random_rows, result_of


@pytest.fixture(
    scope="module",
    params=[(scale, seed) for scale in (PASS_FAIL, PAIRWISE, GRADED, CATEGORIES) for seed in range(4)],
    ids=lambda case: f"{case[0].spec}-{case[1]}",
)
def case(request):
    scale, seed = request.param
    rows = [row._replace(group="") for row in random_rows(scale, seed)]
    return scale, rows, result_of(rows, scale)


def verdict(row):
    return settle(row.answer, row.swapped)


def compared(rows):
    return [row for row in rows if row.reference and verdict(row).value]


def votes(scale, row):
    return {rater: scale.labels.index(label) for rater, label in row.labels if label != UNCLEAR}


def alpha(scale, data):
    level = "ordinal" if scale.kind == Kind.GRADED else "nominal"
    return krippendorff.alpha(data, value_domain=range(len(scale.labels)), level_of_measurement=level)


def test_judge_against_reference(case):
    scale, rows, result = case
    sides = [row.reference for row in compared(rows)], [verdict(row).value for row in compared(rows)]
    expected = {"agreement": metrics.accuracy_score(*sides), "kappa": metrics.cohen_kappa_score(*sides)}
    if scale.kind == Kind.GRADED:
        expected["weighted_kappa"] = metrics.cohen_kappa_score(*sides, labels=scale.labels, weights="quadratic")
        expected["alpha"] = alpha(scale, np.array(sides, int) - 1)
    assert {name: result["figures"][name]["value"] for name in expected} == approx(expected)
    assert result["confusion"]["counts"] == metrics.confusion_matrix(*sides, labels=scale.labels).tolist()


def test_proportions_have_exact_bounds(case):
    found = case[2]["figures"]["agreement"]
    bounds = {
        side: stats.binomtest(found["count"], found["n"], alternative=side).proportion_ci()
        for side in ("two-sided", "less", "greater")
    }
    expected = [*bounds["two-sided"], bounds["greater"].low, bounds["less"].high]
    assert [found[end] for end in ("low", "high", "floor", "ceiling")] == approx(expected)


def test_raters(case):
    scale, rows, result = case
    given = [votes(scale, row) for row in rows]
    pairs = [one == other for row in given for one, other in combinations(row.values(), 2)]
    assert result["figures"]["human_agreement"]["value"] == approx(np.mean(pairs))
    data = [[row.get(rater, np.nan) for row in given] for rater in RATERS]
    assert result["figures"]["human_alpha"]["value"] == approx(alpha(scale, data))
    for row, row_votes in zip(rows, given, strict=True):
        if verdict(row).value:
            row_votes["judge"] = scale.labels.index(verdict(row).value)
    for names, part in [(("ann", "judge"), result["raters"]["ann"]), (("ann", "bo"), result["rater_pairs"][0])]:
        shared = np.array([[row[name] for name in names] for row in given if set(names) <= set(row)])
        assert part["figures"]["kappa"]["value"] == approx(metrics.cohen_kappa_score(*shared.T))


def test_alternative_annotator_test(case):
    scale, rows, result = case

    def score(place, others):
        return -sum((place - other) ** 2 for other in others) if scale.kind == Kind.GRADED else others.count(place)

    p_values, advantages = [], []
    for rater in RATERS:
        scores = []
        for row in rows:
            others = votes(scale, row)
            own = others.pop(rater, None)
            if own is not None and others and verdict(row).value:
                places = own, scale.labels.index(verdict(row).value)
                scores.append([score(place, list(others.values())) for place in places])
        person, judge = np.array(scores).T
        p_values.append(stats.ttest_1samp(np.sign(person - judge), 0.2, alternative="less").pvalue)
        advantages.append(np.mean(judge >= person))
    wins = stats.false_discovery_control(p_values, method="by") <= 0.05
    assert result["figures"]["alt_test_winning_rate"]["value"] == approx(wins.mean())
    assert result["figures"]["alt_test_advantage"]["value"] == approx(np.mean(advantages))


def test_confidence(case):
    _, rows, result = case
    rows = [row for row in compared(rows) if verdict(row).confidence is not None]
    confidence = np.array([verdict(row).confidence for row in rows])
    right = np.array([verdict(row).value == row.reference for row in rows])
    gaps = stats.binned_statistic(confidence, confidence - right, "sum", bins=10, range=(0, 1)).statistic
    assert result["figures"]["brier"]["value"] == approx(metrics.brier_score_loss(right, confidence))
    assert result["figures"]["calibration_error"]["value"] == approx(abs(gaps).sum() / len(rows))


@pytest.mark.parametrize("seed", range(3))
def test_ranking(seed):
    rows = compared(random_rows(RELEVANCE, seed, 450))[:210]
    rows = [row._replace(group=f"q{at // 14:02}", ranks={"bm25": at % 14 + 1}) for at, row in enumerate(rows)]
    grades = np.array([[row.reference, row.answer.value] for row in rows], int).T.reshape(2, 15, 14)
    people, judge = np.array(
        [[metrics.ndcg_score([query], [-np.arange(14)], k=10) for query in side] for side in grades]
    )
    result = result_of(rows, RELEVANCE)
    assert [query["judge"] for query in result["ranking"]["queries"]] == approx(judge)
    assert result["figures"]["rank_tau"]["value"] == approx(stats.kendalltau(people, judge).statistic)
    assert result["figures"]["ndcg_shift"]["value"] == approx(np.mean(judge - people))
    assert result["figures"]["queries_moved"]["value"] == sum(abs(judge - people) >= 0.1)
