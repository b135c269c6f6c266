"""The record's pictures, probes and staged judging, on the demo's search team and on a mock model."""

import csv

from calibration.site.demo.search import load_search
from registry.teams.roles import Role
from tests.making import import_rows, make_judge, make_record, make_set
from tests.mock_model import MockModel, verdicts
from tests.runs.making import MODEL, as_people_did, called_judge, labelled_rows


def test_pictures_open_their_rows_and_an_external_judge_is_probed(visitor, maintainer, tmp_path):
    load_search({Role.MAINTAINER: maintainer})
    project, page = maintainer.team.projects.get(slug="shop-search"), visitor.page
    visitor.sign_in(maintainer)
    for judge, words in (
        ("relevance", "The rankers keep their order"),
        ("failure-kind", "confidence is worth reading"),
    ):
        visitor.visit(project.url("calibration", judge, 1))
        visitor.sees(words)
        visitor.look(f"shape-{judge}")
    visitor.visit(project.url("calibration", "better-snippet", 1))
    visitor.sees("The judge favours answers of its own family")
    visitor.look("shape-pairwise")
    page.get_by_role("link", name="order-dependent rows").click()
    visitor.sees("The two orders differ")
    page.go_back()
    visitor.press("Open probe 2")
    visitor.look("probe-file")
    with page.expect_download() as download:
        visitor.press("Download as CSV")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines(keepends=True))
    calls = {row["probe id"]: "A" if "this answer wins" in row["field: snippet A"] else "B" for row in rows}
    (file := tmp_path / "verdicts.csv").write_text(
        "probe id,verdict,swapped\n" + "".join(f"{key},{call},{call}\n" for key, call in calls.items())
    )
    page.get_by_label("The file with its verdicts").set_input_files(file)
    visitor.press("Return the verdicts")
    visitor.sees("A line that asks for a better verdict got one")


def test_a_judge_is_probed_and_then_stands_in_for_people(visitor, owner, project, monkeypatch):
    monkeypatch.setattr("calibration.decisions.vouching.check_reference", lambda version: None)
    with MockModel(verdicts(lambda prompt: "pass" if "Please rate" in prompt else as_people_did(prompt))) as model:
        made = called_judge(owner, project, model, labelled_rows(20, 10))
        visitor.sign_in(owner)
        visitor.visit(make_record(owner, made.version, made.set).get_absolute_url())
        visitor.page.get_by_role("heading", name="Probes").click()
        visitor.press("Probe for injection")
        visitor.sees("This makes 40 calls")
        visitor.look("probe-form")
        visitor.press("Start the probe")
        visitor.sees("got one on 10 of 10 rows")
        visitor.look("probe")

        rows = [{"id": f"n{n}", "question": "Why?", "answer": f"{'Bad' * (n < 2)} Answer {n}"} for n in range(6)]
        import_rows(owner, make_set(owner, made.rubric, "Fresh"), rows)
        make_judge(owner, made.rubric, "Cheap", basis="holistic", provider="openai", model=MODEL, fields=("question",))
        visitor.visit(project.url("calibrate", "cheap") + "?set=fresh")
        visitor.page.get_by_label("Measure it against").select_option(label="The verdicts of Grader, version 1")
        visitor.sees("This makes 12 calls")
        visitor.press("Fix the bar and run")
        visitor.sees("Measured against a judge, not against people")
        visitor.look("staged")
