"""What must hold of every figure, on every scale."""

import json
import random

import pytest
from pytest import approx

from calibration.stats.bars import assess, presets_for
from calibration.stats.catalogue import figures_for
from calibration.stats.remarks import remarks
from calibration.stats.rows import Row
from calibration.stats.wording import finding
from registry.history.canonical import canonical
from registry.judges.outcomes import Outcome
from tests.stats.making import CATEGORIES, SCALES, judged, random_rows, result_of, said, values_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=SCALES, ids=str)
def scale(request):
    return request.param


@pytest.fixture
def rows(scale):
    return random_rows(scale, seed=7)


def check_shape(scale, result):
    assert json.loads(canonical(result)) == result == json.loads(json.dumps(result, allow_nan=False))
    declared = {figure.name: figure for figure in figures_for(scale)}
    for name, found in result["figures"].items():
        figure = declared[name]
        if found["value"] is None:
            assert found["reason"]
        elif figure.interval:
            ends = [found[end] for end in ("low", "floor", "value", "ceiling", "high")]
            assert [figure.lowest, *ends, figure.highest] == sorted([figure.lowest, *ends, figure.highest]), name
            assert found["low"] < found["high"], name
        if "count" in found:
            assert found["value"] == approx(found["count"] / found["n"])


def test_every_declared_figure_is_measured(scale, rows):
    result = result_of(rows, scale)
    check_shape(scale, result)
    defined = {name for name, found in result["figures"].items() if found["value"] is not None}
    assert defined == {figure.name for figure in figures_for(scale)}


@pytest.mark.parametrize("count", [0, 1, 2, 3, 5])
def test_a_handful_of_rows_gives_sound_figures_and_meets_no_bar(scale, count):
    for seed in range(4):
        result = result_of(random_rows(scale, seed, count), scale)
        check_shape(scale, result)
        assert all(sentence.endswith(".") for sentence in [finding(scale, result), *remarks(scale, result)])
        assert all(assess(preset.conditions(scale), result)["outcome"] != "met" for preset in presets_for(scale))


def test_the_seed_decides_the_intervals_and_no_value(scale, rows):
    first, again, other = (result_of(rows, scale, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert all(found["value"] == other["figures"][name]["value"] for name, found in first["figures"].items())


def test_order_of_rows(scale, rows):
    assert values_of(random.Random(0).sample(rows, len(rows)), scale) == approx(values_of(rows, scale))


def test_names_of_raters_and_groups(scale, rows):
    renamed = [
        row._replace(labels=[(name[::-1], label) for name, label in reversed(row.labels)], group=row.group[::-1])
        for row in rows
    ]
    assert values_of(renamed, scale) == approx(values_of(rows, scale))


def test_order_of_categories():
    rows, reordered = random_rows(CATEGORIES, 7), CATEGORIES.parse(",".join(reversed(CATEGORIES.labels)))
    assert values_of(rows, reordered) == approx(values_of(rows, CATEGORIES))


@pytest.mark.parametrize(
    ("labelled", "may_change"),
    [(False, ("unlabelled",)), (True, ("labelled", "coverage", "lowest", "unresolved_", "abstention", "reference"))],
)
def test_rows_without_a_verdict_change_only_counts(scale, rows, labelled, may_change):
    extra = Row(scale.labels[0] if labelled else None, [], said(Outcome.ERROR), group="q0")
    before, after = values_of(rows, scale), values_of([*rows, extra], scale)
    changed = [name for name in before if after[name] != approx(before[name])]
    assert changed and all(name.startswith(may_change) for name in changed)


def test_a_slice_is_measured_like_a_set_of_its_own(scale, rows):
    alone = result_of([row for row in rows if row.slices["language"] == "de"], scale)["figures"]
    assert result_of(rows, scale)["slices"]["language"]["de"]["figures"] == alone


def test_copies_narrow_an_interval_only_if_they_are_not_grouped(scale, rows):
    def widths(rows):
        figures = result_of(rows, scale)["figures"]
        return {name: figures[name]["high"] - figures[name]["low"] for name in ("agreement", "kappa", "human_alpha")}

    rows = [row._replace(group="", ranks={}, slices={}) for row in rows]
    once = widths(rows)
    assert widths(rows * 9) == approx({name: width / 3 for name, width in once.items()}, rel=0.2)
    assert widths([row._replace(group=str(at)) for at, row in enumerate(rows)] * 9) == approx(once, rel=0.15)


def test_no_disagreement_is_no_certainty():
    kappa = result_of(judged(15, 0, 0, 15))["figures"]["kappa"]
    assert 0.7 < kappa["low"] < 0.85 and kappa["value"] == kappa["high"] == 1
