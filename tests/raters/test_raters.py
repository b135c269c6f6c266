import pytest

from calibration.bars.services import bar_from_preset
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Criterion, Wording
from tests.making import import_rows, make_rubric, make_set, rows_of


def test_people_who_differ_are_sent_to_the_rubric_and_shown_where(owner, project, boss, ann, bob, page):
    wording = Wording("", (Criterion("true", "Is it true?"), Criterion("kind", "Is it kind?")))
    target = make_set(owner, create_rubric(owner, project, "R", Scale.parse("pass-fail"), wording).rubric)
    assert boss.get("sets", target.slug, "raters", "agreement")["rows"] == 0
    import_rows(
        owner, target, rows_of((10, None, None), topic="law") + rows_of((10, None, None), start=10, topic="tax")
    )
    untrue, unkind = ({"value": "fail", "failed": [key]} for key in ("true", "kind"))
    ann.label_all(lambda row: untrue if row < 5 else "pass")
    bob.label_all(lambda row: untrue if row < 5 else unkind if row >= 14 else "pass")
    boss.rule(target, 19, value="pass")
    found = boss.get("sets", target.slug, "raters", "agreement")
    assert (found["rows"], found["differing"], found["fix_rubric"]) == (20, 6, True)
    # Agreement is 0.7, and 0.25 * 0.55 + 0.75 * 0.45 by chance. Of the 40 labels, 16 are fails.
    assert found["pairs"][0]["figures"]["kappa"]["value"] == pytest.approx((0.7 - 0.475) / 0.525)
    assert found["figures"]["human_alpha"]["value"] == pytest.approx(1 - 39 * 6 / (16 * 24))
    assert [(each["name"], each["differing"]) for each in found["criteria"]] == [("Is it kind?", 6), ("Is it true?", 0)]
    assert [(each["name"], each["differing"]) for each in found["slices"]] == [("topic: tax", 6), ("topic: law", 0)]
    assert "Fix the rubric" in page(owner).get(project.url("raters", target.slug)).text
    assert len(boss.rows(target, differing="true", slice="topic=tax")) == 6


def test_how_many_more_labels_a_bar_needs(owner, project, boss):
    target = make_set(owner, make_rubric(owner, project))
    import_rows(owner, target, rows_of((14, "pass", None), (16, "fail", None)))
    for preset in ("release-gate", "release-gate-proven"):
        bar_from_preset(owner, target.rubric, preset)
    (split,) = boss.get("sets", target.slug, "raters", "reach")["splits"]
    assert split["could_hide"]["false_pass_rate"] == pytest.approx(0.171, abs=0.001)
    needs = [{need["of"]: need["more"] for need in bar["needs"]} for bar in split["bars"]]
    assert needs == [{}, {"fails": 59 - 16, "passes": 19 - 14}]
