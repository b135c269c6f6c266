"""Importing through the admin, as someone who has never seen the product."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from calibration.records.models import Record
from calibration.site.guidance import upload_url
from registry.jobs.worker import work
from tests.history.breaks import find_break
from tests.making import import_rows, make_judge, make_rubric, make_set, rows_of
from tests.tables.files import saved, workbook


def as_csv(rows):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode()


def upload(visitor, data, name="labels.csv"):
    visitor.page.get_by_label("File", exact=True).set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    )
    visitor.press("Upload")


@pytest.fixture
def answers(visitor, maintainer, project):
    visitor.sign_in(maintainer)
    return make_set(maintainer, make_rubric(maintainer, project))


def test_one_spreadsheet_becomes_a_record_in_five_screens(visitor, maintainer, project):
    groups = (171, "pass", "pass"), (9, "pass", "fail"), (4, "fail", "pass"), (16, "fail", "fail")
    screens = []
    visitor.page.on("load", lambda page: screens.append(page.url))
    visitor.sign_in(maintainer)
    visitor.visit(project.get_absolute_url())
    visitor.press("Start from a spreadsheet")
    visitor.look("import-upload")
    upload(visitor, as_csv(rows_of(*groups, note="Checked.", reasoning="Looks right.")), "refund_answers.csv")
    visitor.look("import-columns")
    visitor.press("Preview")
    visitor.sees("200 rows read")
    visitor.look("import-preview")
    assert not project.rubrics.exists()
    visitor.press("Import and measure")
    for figure in ("93.5%", "20%", "5%", "2.3%", "Looks right.", "Checked."):
        visitor.sees(figure)
    visitor.look("import-record")
    assert len(screens) == 5
    assert find_break(project.team) is None


def test_nq301_gives_the_expected_figures(visitor, maintainer, project, reference_data):
    visitor.sign_in(maintainer)
    visitor.visit(upload_url(project))
    upload(visitor, (reference_data / "nq301.csv").read_bytes(), "nq301.csv")
    visitor.look("nq301-columns")
    # The expected figures are for two raters.
    visitor.page.get_by_label("What annotator3 holds").select_option("")
    visitor.press("Preview")
    visitor.press("Import and measure")
    visitor.sees("gpt4")
    visitor.look("nq301-judges")
    record = Record.objects.get(calibration__judge__name="gpt4")
    expected = json.loads((reference_data / "expected.json").read_text())[0]["figures"]
    assert {name: record.result["figures"][name]["value"] for name in expected} == pytest.approx(expected, abs=5.1e-7)
    visitor.visit(record.calibration.get_absolute_url())
    for figure in ("88 of 668", "137 of 809", "0.69"):
        visitor.sees(figure)
    visitor.look("nq301-record")


def test_a_workbook_with_two_sheets_and_the_teams_own_words(visitor, answers):
    header = ["id", "answer", "label"]
    book = workbook(March=[header, ["m", "Old", "pass"]], April=[header, ["a", "Yes", "ship"], ["b", "No", "hold"]])
    visitor.visit(answers.get_absolute_url())
    visitor.press("Import a file")
    upload(visitor, saved(book), "labels.xlsx")
    visitor.page.get_by_label("April").check()
    visitor.look("import-sheet")
    visitor.press("Read it")
    visitor.page.get_by_label("What label holds").select_option("label")
    visitor.press("Preview")
    visitor.sees("The file has 2 problems")
    visitor.look("import-problems")
    visitor.press("Say what the words mean")
    visitor.page.get_by_label("“ship” means").select_option("pass")
    visitor.page.get_by_label("“hold” means").select_option("fail")
    visitor.press("Preview")
    visitor.press("Import")
    visitor.sees("2 of 2 rows labelled")
    assert dict(answers.entries.values_list("item__key", "reference")) == {"a": "pass", "b": "fail"}
    visitor.press("Import a file")
    upload(visitor, b"id,answer,label\nc,Perhaps,hold\n")
    visitor.press("Preview")
    visitor.press("Import")
    assert answers.entries.get(item__key="c").reference == "fail"


def test_changed_rows_show_first_and_supersede_on_confirmation(visitor, maintainer, answers):
    rows = [{"id": key, "answer": f"Answer {key}", "label": "pass"} for key in "abc"]
    import_rows(maintainer, answers, rows)
    rows[0]["answer"], rows[1]["label"] = "Corrected", "fail"
    visitor.visit(upload_url(answers.project, set=answers.slug))
    upload(visitor, as_csv(rows))
    expect(visitor.page.get_by_label("Whose label is")).to_have_value("Ann")
    visitor.press("Preview")
    visitor.sees("The file would replace what is stored")
    visitor.look("import-changes")
    visitor.page.get_by_label("Supersede what is stored").check()
    visitor.press("Import")
    visitor.sees("superseded: 2")
    assert answers.entries.get(item__key="a").item.private == {"answer": "Corrected"}
    assert answers.entries.get(item__key="b").reference == "fail"


def test_a_bad_file_and_a_cancelled_import_change_nothing(visitor, answers):
    visitor.visit(upload_url(answers.project, set=answers.slug))
    upload(visitor, b'id,answer,label\n1,"never closed,pass\n')
    visitor.sees("Row 2")
    visitor.look("import-refused")
    visitor.press("Upload another file")
    upload(visitor, as_csv(rows_of((2, "pass", "pass"))))
    visitor.press("Cancel")
    visitor.sees("The import is cancelled")
    visitor.sees("No rows yet")
    visitor.visit("/admin/")
    visitor.look("imports")


def test_verdicts_from_the_judges_page_with_a_slow_worker(visitor, maintainer, answers, request):
    import_rows(maintainer, answers, rows_of((2, "pass", None)))
    version = make_judge(maintainer, answers.rubric)
    sent = request.getfixturevalue("sent_jobs")
    visitor.visit(version.judge.get_absolute_url())
    visitor.press("Import its verdicts")
    upload(visitor, b"id,verdict\nr0,pass\nr1,fail\n")
    visitor.sees("Waiting for its turn")
    visitor.look("import-progress")
    work(sent.pop())
    expect(visitor.page.get_by_label("Whose verdict is")).to_have_value("Grader")
    for button, then in (("Preview", "New verdicts of “Grader”"), ("Import", "Version 1 has not been measured")):
        visitor.press(button)
        work(sent.pop())
        visitor.sees(then)
