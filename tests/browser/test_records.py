"""From a bar to a record, and again after the rubric has changed."""

import pytest

from calibration.stats.bars import Condition
from registry.history.versions import newest
from tests.browser.test_import import as_csv, upload
from tests.history.breaks import find_break
from tests.making import import_rows, make_record, make_rubric, make_set, rows_of

ROWS = rows_of((20, "pass", "pass"), (3, "fail", "pass"), (12, "fail", "fail"), note="No date.", reasoning="Fine.")


@pytest.fixture
def judge(visitor, maintainer, project):
    visitor.sign_in(maintainer)
    import_rows(maintainer, make_set(maintainer, make_rubric(maintainer, project)), ROWS)
    return project.judges.get()


def test_a_bar_of_ones_own_decides_the_record(visitor, project, judge):
    page = visitor.page
    visitor.visit(project.url("calibrate", judge.slug))
    visitor.press("write a bar of your own")
    visitor.press("Monitoring")
    visitor.press("Add a condition")
    page.get_by_label("Figure").last.select_option("false_pass_rate")
    page.get_by_label("Limit").last.fill("12.5")
    visitor.fill({"Name": "Ours"})
    visitor.look("bar-form")
    visitor.press("Save the bar")
    visitor.sees("12.5%")
    visitor.look("bar")
    assert newest(project.bars.get().versions).conditions[-1] == Condition("false_pass_rate", 0.125, at_least=False)
    visitor.press("Choose a judge to calibrate")
    visitor.press("Calibrate")
    visitor.look("calibrate")
    visitor.press("Fix the bar and measure")
    visitor.sees("3 of 15")
    visitor.sees("No date.")
    assert judge.calibrations.get().record.outcome == "missed"


def test_a_reworded_rubric_is_followed_and_measured_again(visitor, maintainer, project, judge):
    before = make_record(maintainer, newest(judge.versions), project.sets.get())
    visitor.visit(project.url("edit-rubric", judge.rubric.slug))
    visitor.fill({"What good means": "The answer is correct, and dated.", "What changed, and why": "Dates."})
    visitor.press("Save as a new version")
    visitor.visit(judge.get_absolute_url())
    visitor.sees("this judge still reads version 1")
    visitor.press("Use the new wording")
    visitor.press("Import its verdicts")
    upload(visitor, as_csv([{"id": row["id"], "verdict": row["label"]} for row in ROWS]))
    visitor.press("Preview")
    visitor.sees("for its version 2")
    visitor.press("Import")
    visitor.press("Calibrate")
    visitor.press("Fix the bar and measure")
    visitor.sees("carry the labels over")
    visitor.page.get_by_label("earlier labels still hold").check()
    visitor.press("Fix the bar and measure")
    visitor.sees("0 of 15")
    assert (before.outcome, judge.calibrations.latest("number").record.outcome) == ("missed", "met")
    assert find_break(project.team) is None
