from playwright.sync_api import expect

from labelling.tables.mapping import Mapping
from tests.making import import_rows, make_rubric, make_set
from tests.mock_model import MockModel, error, verdicts
from tests.runs.making import KEY, MODEL, as_people_did, labelled_rows


def test_connect_try_run_and_resume(visitor, owner, project):
    owner.user.is_superuser = True
    owner.user.save()
    import_rows(owner, make_set(owner, make_rubric(owner, project)), labelled_rows(16, 14))
    other = make_set(owner, make_rubric(owner, project, "Another"), "Other")
    import_rows(owner, other, [{"id": "other", "passage": "Hello."}], Mapping(id="id", fields=("passage",)))
    page = visitor.page
    visitor.sign_in(owner)
    with MockModel(verdicts(as_people_did)) as model:
        visitor.visit(project.url("new-judge"))
        visitor.press("Connect a model")
        visitor.fill({"Name": "Mock", "URL": model.url("openai"), "Key": KEY})
        visitor.look("connection-form")
        visitor.press("Save")
        visitor.fill({"Model to test Mock with": MODEL})
        visitor.press("Test")
        visitor.sees(f"{MODEL} answered")
        visitor.look("connections")

        visitor.press("Register a judge")
        visitor.fill({"Name": "Grader", "Model": MODEL})
        expect(page.get_by_label("passage")).to_be_checked()
        page.get_by_label("Rubric", exact=True).select_option("correct")
        expect(page.get_by_label("passage")).not_to_be_checked()
        expect(page.get_by_label("Holistic")).to_be_checked()
        page.get_by_label("Criteria").check()
        visitor.press("Try it on a few rows")
        visitor.sees("This rubric has no criteria")
        page.get_by_label("Holistic").check()
        visitor.press("Try it on a few rows")
        visitor.sees("Tried on 4 development rows")
        page.locator("#trial").get_by_text("Prompt", exact=True).first.click()
        visitor.sees('<material name="answer">')
        visitor.look("judge-trial")
        visitor.press("Register the judge")

        visitor.press("Calibrate")
        visitor.sees("This makes 30 calls, for about $0.00")
        model.script(error(402))
        visitor.press("Fix the bar and run")
        visitor.sees("credit or quota is used up")
        visitor.look("run-paused")
        visitor.press("Resume")
        visitor.sees("The judge agreed with your team on all 30 rows.")
        expect(page.locator("main")).to_contain_text("3,000 in, 600 out")
        visitor.look("record-of-a-run")
