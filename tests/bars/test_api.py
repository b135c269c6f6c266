import pytest

from tests.making import api_path, import_rows, make_rubric, make_set, rows_of


def terms(figure="false_pass_rate", limit=0.25, **more):
    return {"use": "triage", "conditions": [{"figure": figure, "limit": limit, "at_least": False, **more}]}


@pytest.fixture
def post(api, owner, project):
    rows = rows_of((20, "pass", "pass"), (2, "fail", "pass"), (8, "fail", "fail"))
    import_rows(owner, make_set(owner, make_rubric(owner, project)), rows)
    client = api(owner)
    return lambda path, **given: client.post(api_path(project, path), given, format="json")


def test_a_record_keeps_the_bar_that_it_started_with(post, project):
    post("bars", name="Ours", rubric="correct", **terms())
    outcomes = [post("judges/grader/calibrations", set="answers", bar="ours").data["record"]["outcome"]]
    for revised in (terms(limit=0.1), terms(bound=True)):
        assert post("bars/ours/versions", note="Stricter.", **revised).status_code == 201
        outcomes.append(post("judges/grader/calibrations", set="answers", bar="ours").data["record"]["outcome"])
    assert outcomes == ["met", "missed", "undecided"]
    kept = project.judges.get().calibrations.order_by("number")
    assert list(kept.values_list("bar_version__number", "record__outcome")) == list(enumerate(outcomes, 1))


def test_a_preset_makes_one_bar_however_often_it_is_used(post, project):
    for _ in range(2):
        post("judges/grader/calibrations", set="answers", preset="triage")
    assert project.bars.count() == 1


@pytest.mark.parametrize(
    "given",
    [{}, terms(limit=25), terms(limit="nan"), terms("rank_tau", 7), terms("swap_consistency"), {"preset": "ranking"}],
)
def test_a_bar_that_cannot_be_tested_is_refused(post, project, given):
    assert post("bars", name="Ours", rubric="correct", **given).status_code == 400
    assert not project.bars.exists()


def test_the_form_lists_a_used_preset_once_and_starts_on_rows_that_exist(post, owner, project, page):
    sealed = make_set(owner, project.rubrics.get(), "Sealed")
    import_rows(owner, sealed, rows_of((2, "pass", "pass"), start=100), split="held-out")
    post("judges/grader/calibrations", set="answers", preset="triage")
    browser, address = page(owner), project.url("calibrate", "grader")
    shown = browser.get(address, {"set": "sealed"})
    assert shown.text.count("The judge picks what people look at first") == 1
    assert [shown.context["form"][name].value() for name in ("split", "bar")] == ["held-out", "bar:triage-correct"]
    opened_earlier = {"set": "answers", "split": "development", "bar": "triage", "version": "1"}
    assert browser.post(address, opened_earlier).status_code == 302 and project.bars.count() == 1
