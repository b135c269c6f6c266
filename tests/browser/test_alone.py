from calibration.records.models import Record
from registry.teams.joining import sign_in_link
from tests.browser.test_import import as_csv, upload
from tests.browser.test_labelling import label_by_keyboard
from tests.mock_model import MockModel, verdicts
from tests.people import PASSWORD
from tests.runs.making import KEY, MODEL, as_people_did


def test_one_person_gets_from_an_empty_installation_to_a_record(visitor):
    """After the first link, every step is a button on the page that the last one led to."""
    visitor.visit(sign_in_link(None))
    names = {"Your name": "Ada", "Your team's name": "Support", "A first project": "Assistant"}
    visitor.fill(names | {"Your email address": "ada@support.example", "Password": PASSWORD})
    visitor.press("Create my account")
    visitor.press("Write a rubric")
    visitor.fill({"Name": "Correct", "Question": "Is the answer correct?"})
    visitor.press("Save the rubric")
    visitor.press("New set")
    visitor.fill({"Name": "Answers"})
    visitor.press("Create the set")
    visitor.press("Import a file")
    rows = [{"question": f"Question {n}", "answer": f"{'Bad' if n >= 16 else 'Good'} Answer {n}."} for n in range(30)]
    upload(visitor, as_csv(rows))
    visitor.press("Preview")
    visitor.press("Import")
    visitor.sees("30 rows still need a blind label")
    visitor.press("Start labelling")
    label_by_keyboard(visitor, range(30), range(16, 30))
    visitor.press("Go on to the set")
    visitor.sees("Every row has its labels")

    with MockModel(verdicts(as_people_did)) as model:
        visitor.press("Register a judge")
        visitor.press("Connect a model")
        visitor.fill({"Name": "Local", "URL": model.url("openai"), "Key": KEY})
        visitor.press("Save")
        visitor.press("Register a judge")
        visitor.fill({"Name": "Grader", "Model": MODEL})
        visitor.press("Register the judge")
        visitor.press("Calibrate")
        visitor.press("Fix the bar and run")
        visitor.sees("The judge agreed with your team on all 30 rows.")
    assert Record.objects.get().calibration.set_version.splits["development"]["blind"] == {"yes": 30}
