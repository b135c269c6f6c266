import orjson

from calibration.site.cli import main
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Criterion, Wording
from registry.teams.tokens import create_token
from tests.making import import_rows, make_judge, make_set
from tests.mock_model import MockModel, verdicts
from tests.runs.making import MODEL, as_people_did, connect, labelled_rows

SHARPER = "Does it give this refund's status, and not a general remark?"


def answer(request):
    """Until the criterion is sharper, it passes four bad answers and fails a good one."""

    def decide(prompt):
        if SHARPER not in request.system and ("usually" in prompt or "Answer 0." in prompt):
            return "pass" if "usually" in prompt else "fail"
        return as_people_did(prompt)

    return verdicts(decide)(request)


def test_from_disagreements_to_a_gate_that_opens(visitor, owner, project, monkeypatch, tmp_path):
    wording = Wording("", (Criterion("status", "Does it give the status?"),))
    rubric = create_rubric(owner, project, "Status", Scale.parse("pass-fail"), wording).rubric
    rows = labelled_rows(14, 16)
    for row in rows[-4:]:
        row |= {"answer": f"{row['answer']} Refunds usually take a week.", "note": "A general remark on times."}
    import_rows(owner, make_set(owner, rubric), rows)
    page = visitor.page
    visitor.sign_in(owner)
    with MockModel(answer) as model:
        connect(owner, model)
        make_judge(owner, rubric, basis="criteria", provider="openai", model=MODEL, fields=("question", "answer"))
        visitor.visit(project.url("calibrate", "grader"))
        visitor.press("Fix the bar and run")
        visitor.sees("it passed 4 of the 16 answers that people failed")
        visitor.press("Read the disagreements")
        visitor.sees("4 that look alike")
        visitor.press("Read them one by one")
        with page.expect_navigation():
            page.keyboard.press("r")
        visitor.sees("It reproduces")
        visitor.look("cause")
        for key in "11113":
            page.keyboard.press(key)
            if key == "3":
                page.keyboard.press("n")
                page.keyboard.type("Seen.")
            with page.expect_navigation():
                page.keyboard.press("Enter")
        visitor.sees("5 of 5 disagreements read")
        visitor.look("disagreements")

        visitor.press("Edit the rubric")
        visitor.fill({"Question": SHARPER, "What changed, and why": "A general remark is no status."})
        visitor.press("Save as a new version")
        visitor.visit(project.get_absolute_url())
        visitor.press("Use the new wording")
        visitor.press("Calibrate")
        page.get_by_label("earlier labels still hold").check()
        visitor.press("Fix the bar and run")
        visitor.sees("agreed with your team on all 30 rows")
    visitor.press("Compare")
    visitor.sees("fixed 5 rows and broke 0")
    visitor.look("compare")
    visitor.press("Open the latest record")
    visitor.press("Approve")
    visitor.look("approve")
    visitor.press("Approve")
    visitor.sees("Trusted for release gate")
    visitor.press("Mark as in use")
    visitor.look("judge-approved")

    with page.expect_download() as download:
        visitor.press("Judge file")
    shipped = download.value.path()
    changed = orjson.loads(shipped.read_bytes().replace(MODEL.encode(), b"gpt-4o"))
    (tmp_path / "changed.json").write_bytes(orjson.dumps(changed))
    monkeypatch.setenv("JUDGE_REGISTRY_URL", visitor.address)
    monkeypatch.setenv("JUDGE_REGISTRY_TOKEN", create_token(owner, "CI")[1])
    asked = [[], ["--file", str(shipped)], ["--file", str(tmp_path / "changed.json")], ["--version", "1"]]
    assert [main(["gate", "acme/app/grader", *more]) for more in asked] == [0, 0, 1, 1]
    visitor.press("Gate log")
    visitor.sees("No version of this judge has that fingerprint")
    visitor.look("gate")
