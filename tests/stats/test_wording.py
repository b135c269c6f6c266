import pytest

from calibration.stats.catalogue import FIGURES
from calibration.stats.remarks import remarks, weakest_first
from calibration.stats.wording import finding
from registry.judges.outcomes import Outcome
from tests.stats.making import CATEGORIES, GRADED, PAIRWISE, PASS_FAIL, RELEVANCE, F, P, judged, result_of, row, said

SLICED = [
    *judged(90, 0, 0, 90, slices={"language": "en"}),
    *judged(5, 5, 5, 5, slices={"language": "de"}),
    *judged(0, 2, 0, 0, slices={"language": "fr"}),
]
ONE_GRADE_HIGH = [
    row(grade, grade + 1, group=f"q{top}", ranks={"bm25": rank})
    for top in range(1, 9)
    for rank in range(1, 11)
    for grade in [2 if rank == top else 0]
]


@pytest.mark.parametrize(
    ("scale", "rows", "words"),
    [
        (
            PASS_FAIL,
            judged(13, 1, 4, 12),
            "more lenient than your team: it passed 4 of the 16 answers that people failed.",
        ),
        (PASS_FAIL, judged(10, 6, 0, 12), "stricter than your team: it failed 6 of the 16 answers that people passed."),
        (PASS_FAIL, judged(171, 9, 4, 16), "errs both ways: it passed 4 of the 20 answers"),
        (PASS_FAIL, judged(180, 0, 20, 0), "passed all 20 answers that people failed"),
        (PASS_FAIL, judged(3, 0, 0, 3), "agreed with your team on all 6 rows."),
        (PASS_FAIL, [row(P, P), row(F, Outcome.ERROR)], "but gave no verdict on 1 more"),
        (PASS_FAIL, [row([], P)], "No row is labelled"),
        (PASS_FAIL, [row([P, F], P)], "no reference label"),
        (PASS_FAIL, [row(P, Outcome.ERROR)], "no usable verdict"),
        (GRADED, [row(4, 2), row(3, 3)], "grades lower than your team, by 1.0"),
        (PAIRWISE, [row("A", "A"), row("A", "B")], "same call as your team on 1 of the 2 pairs"),
        (PAIRWISE, [row("A", "A", swapped=said("B"))] * 3, "changed its call on all 3 pairs"),
        (CATEGORIES, [row("tone", "facts")], "to take “tone” for “facts”"),
    ],
)
def test_finding(scale, rows, words):
    assert words in finding(scale, result_of(rows, scale))


@pytest.mark.parametrize(
    ("scale", "rows", "words"),
    [
        (PASS_FAIL, judged(9, 1, 0, 0), "Agreement is 90% and kappa 0.00, because people gave every row “pass”"),
        (PASS_FAIL, judged(9, 0, 1, 0), "always answering “pass” would score 90%"),
        (PASS_FAIL, judged(14, 0, 0, 16), "as high as 17.1% can't be ruled out"),
        (PASS_FAIL, [row(P, P), row(F, Outcome.REFUSED)], "leave out the rest: 1 refused"),
        (PASS_FAIL, judged(20, 5, 5, 20, confidence=0.9), "confidence tells nothing"),
        (PASS_FAIL, SLICED, "weak where language is de"),
        (PAIRWISE, [row("A", "B", swapped=said("A"))] * 9, "favours the answer shown second"),
        (RELEVANCE, ONE_GRADE_HIGH, "consistent way that keeps the order"),
    ],
)
def test_remarks(scale, rows, words):
    assert words in " ".join(remarks(scale, result_of(rows, scale)))


def test_a_tiny_slice_is_never_the_weakest():
    assert [value for _, value, _ in weakest_first(result_of(SLICED))] == ["de", "en", "fr"]


@pytest.mark.parametrize(
    ("name", "values", "shown"),
    [
        ("agreement", [0, 0.0004, 0.131737, 0.25, 0.9996, 1], ["0%", "<0.1%", "13.2%", "25%", ">99.9%", "100%"]),
        ("kappa", [-0.001, 0.694479, 0.999, None], ["0.00", "0.69", "0.99", "undefined"]),
        ("compared", [1477], ["1,477"]),
        ("lean", [0.33, -0.001, -1], ["+0.33", "0.00", "-1.00"]),
        ("rater_gap", [-0.052], ["-5.2 points"]),
    ],
)
def test_format(name, values, shown):
    assert [FIGURES[name].format(value) for value in values] == shown
