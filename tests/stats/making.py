"""Rows for the tests, written by hand or drawn at random."""

import random

from calibration.stats.measure import measure
from calibration.stats.ratings import line_up
from calibration.stats.rows import Row
from registry.judges.outcomes import Answer, Outcome
from registry.rubrics.scales import UNCLEAR, Kind, Scale

PASS_FAIL, PAIRWISE, GRADED, RELEVANCE = map(Scale.parse, ["pass-fail", "pairwise", "1-5", "0-3"])
PASS_MARK, CATEGORIES = Scale.parse("1-5", "4"), Scale.parse("tone,facts,format")
SCALES = [PASS_FAIL, PAIRWISE, GRADED, PASS_MARK, CATEGORIES]
RATERS = ["ann", "bo", "cy", "di"]
P, F = "pass", "fail"


def said(value, confidence=None):
    return Answer(value) if isinstance(value, Outcome) else Answer(Outcome.JUDGED, str(value), confidence)


def row(labels, verdict, scale=PASS_FAIL, confidence=None, **rest):
    """`labels` is one rater's label, or a list with one for each rater."""
    labels = [str(label) for label in (labels if isinstance(labels, list) else [labels])]
    return Row(scale.consensus(labels), list(zip(RATERS, labels, strict=False)), said(verdict, confidence), **rest)


def judged(passed_good, failed_good, passed_bad, failed_bad, **rest):
    cells = [(P, P, passed_good), (P, F, failed_good), (F, P, passed_bad), (F, F, failed_bad)]
    return [row(label, verdict, **rest) for label, verdict, count in cells for _ in range(count)]


def result_of(rows, scale=PASS_FAIL, **options):
    return measure(line_up(scale, rows), **options)


def values_of(rows, scale=PASS_FAIL):
    return {name: found["value"] for name, found in result_of(rows, scale)["figures"].items()}


def random_rows(scale, seed, count=120):
    """Untidy rows with all that a row can have, so that every figure of the scale is defined."""
    chance = random.Random(seed)
    slips = chance.uniform(0.1, 0.7)

    def near(truth):
        return chance.choice(scale.labels) if chance.random() < slips else truth

    def answer(truth):
        if chance.random() < 0.06:
            return said(chance.choice([Outcome.ERROR, Outcome.ABSTAINED]))
        return said(near(truth), chance.random())

    rows = []
    for number in range(count):
        truth = chance.choice(scale.labels)
        labels = [
            (name, UNCLEAR if chance.random() < 0.05 else near(truth)) for name in RATERS if chance.random() < 0.8
        ]
        rows.append(
            Row(
                scale.consensus([label for _, label in labels]),
                labels,
                answer(truth),
                answer(truth) if scale.kind == Kind.PAIRWISE else None,
                slices={"language": chance.choice(["de", "en"])},
                group=f"q{number // 6}",
                ranks={"old": number % 6 + 1, "new": 6 - number % 6},
            )
        )
    return rows
