import pytest
from playwright.sync_api import expect

from registry.history.versions import newest
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Wording


def test_write_a_rubric_edit_it_and_read_the_diff(visitor, maintainer, project):
    page = visitor.page
    visitor.sign_in(maintainer)
    visitor.visit(project.url("rubrics"))
    visitor.look("rubrics-empty")
    visitor.press("Write a rubric")
    visitor.fill({"Name": "Refund answers", "Question": "Does the reply mention the refund?"})
    visitor.press("Add a criterion")
    page.keyboard.type("Does it give the order's number?")
    second = page.locator(".subform").nth(1)
    second.get_by_text("Anchors, examples and checks in code").click()
    expect(second.get_by_label("The text")).to_be_hidden()
    second.get_by_label("Answered by").select_option("contains")
    second.get_by_label("The item's field").fill("answer")
    visitor.press("Save the rubric")
    visitor.sees("Criterion 2: Give the text to compare with")
    second.get_by_label("The text").fill("{{order}}")
    visitor.look("rubric-form")
    visitor.press("Save the rubric")
    visitor.sees("“answer” contains “{{order}}”")

    visitor.press("Edit")
    visitor.fill({"What changed, and why": "A remark on refund times is no status."})
    visitor.press("Save as a new version")
    visitor.sees("Nothing has changed since version 1")
    page.get_by_label("Question").first.fill("Does the reply give the status of the refund?")
    visitor.press("Save as a new version")
    visitor.sees("Refund answers, version 2")
    expect(page.locator("dd del")).to_have_text(["mention"])
    expect(page.locator("dd ins")).to_have_text(["give the status of"])
    visitor.look("rubric")

    visitor.press("Version 1")
    visitor.sees("This is an earlier version")
    visitor.press("Archive")
    visitor.sees("Bring back")
    visitor.press("Rubrics")
    visitor.sees("Refund answers Archived")
    visitor.sees("Version 2")
    visitor.look("rubrics")


@pytest.mark.parametrize(
    ("choice", "details", "scale"),
    [
        ("Grades", {"Highest grade": "7", "Pass mark": "5"}, "grades 1 to 7, passing from 5"),
        ("Pairwise", {}, "A, B or tie"),
        ("Categories, such", {"Categories": "wrong, rude, fine"}, "wrong, rude or fine"),
    ],
)
def test_each_scale_asks_only_for_its_own_details(visitor, maintainer, project, choice, details, scale):
    page = visitor.page
    visitor.sign_in(maintainer)
    visitor.visit(project.url("new-rubric"))
    page.get_by_label(choice).check()
    page.get_by_label("One paragraph").check()
    expect(page.get_by_label("Question")).to_be_hidden()
    expect(page.get_by_label("Lowest grade")).to_be_visible(visible=choice == "Grades")
    visitor.fill({"Name": "Tone", "What good means": "Polite and to the point.", **details})
    visitor.press("Save the rubric")
    visitor.sees(scale)
    visitor.sees("Polite and to the point.")


def test_an_edit_keeps_meanings_that_hold_colons_and_line_breaks(visitor, maintainer, project):
    meanings = {"wrong: date": "A wrong day.\n\nFor example: 30 February.", "wrong": "Any other: slip."}
    scale = Scale.parse("wrong: date,fine,wrong")
    rubric = create_rubric(maintainer, project, "Slips", scale, Wording("Old.", (), meanings)).rubric
    visitor.sign_in(maintainer)
    visitor.visit(project.url("edit-rubric", rubric.slug))
    visitor.fill({"What good means": "New.", "What changed, and why": "Reworded."})
    visitor.press("Save as a new version")
    visitor.sees("Slips, version 2")
    assert newest(rubric.versions).wording == Wording("New.", (), meanings)
