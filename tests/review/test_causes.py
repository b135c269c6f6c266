import pytest

from calibration.review.models import Cause
from labelling.labels.models import Blind
from labelling.queue.answers import Answer
from labelling.queue.planning import plan_labelling
from labelling.queue.services import give_up_set, save_label
from tests.decisions.making import decide, measured
from tests.making import api_path, import_rows, make_record, rows_of
from tests.mock_model import MockModel, verdicts
from tests.runs.making import as_people_did, called_judge, labelled_rows

ONE_FALSE_PASS = (1, "fail", "pass"), (14, "fail", "fail"), (15, "pass", "pass")


class Review:
    def __init__(self, client, project, number=1):
        self.client, self.path = client, api_path(project, "judges", "grader", "calibrations", number)

    @property
    def rows(self):
        return self.client.get(self.path + "disagreements/").json()["results"]

    def give(self, kind, rows=None, **more):
        rows = rows or [row["id"] for row in self.rows]
        return self.client.post(self.path + "disagreements/", {"rows": rows, "kind": kind, "note": "Because.", **more})

    @property
    def states(self):
        return [each["state"] for each in self.client.get(self.path + "readiness/").json()["conditions"]]


def test_an_external_judges_false_pass_is_explained_by_the_teams_word(owner, project, api):
    made, review = measured(owner, project, *ONE_FALSE_PASS), Review(api(owner), project)
    assert review.states == ["undecided", "undecided"]
    for kind, more in [("noise", {"accepted": True}), ("missed-requirement", {"accepted": True})]:
        review.give(kind, **more)
        assert review.states == ["met", "undecided"] and decide(review.client, made).status_code == 400
    review.give("missed-requirement", accepted=True, said_to_reproduce=True)
    assert decide(review.client, made).status_code == 201


def test_a_group_is_knowingly_accepted_at_once_and_a_refusal_keeps_the_form(owner, project, api, page):
    calibration = measured(
        owner, project, (2, "fail", "pass"), (28, "fail", "fail"), (15, "pass", "pass")
    ).record.calibration
    review, browser = Review(api(owner), project), page(owner)
    assert "We knowingly accept these errors" in browser.get(calibration.url("disagreements")).text
    rows = [row["id"] for row in review.rows]
    cause = {"row": rows, "kind": "missed-requirement", "accepted": "on", "said_to_reproduce": "on"}
    refused = browser.post(calibration.url("group-cause"), cause).text
    assert "Say why" in refused and refused.count(" checked") == refused.count('name="row"') == 2
    browser.post(calibration.url("group-cause"), cause | {"note": "Rare, and harmless."})
    assert review.states == ["met", "met"]


def test_a_judge_that_runs_here_has_to_reproduce_its_error(owner, project, api):
    with MockModel(verdicts(lambda prompt: "pass" if "Answer 29" in prompt else as_people_did(prompt))) as model:
        made = called_judge(owner, project, model, labelled_rows(15, 15))
        make_record(owner, made.version, made.set)
        review = Review(api(owner), project)
        review.give("outside-knowledge", accepted=True, said_to_reproduce=True)
        rerun, lenient = review.path + f"disagreements/{review.rows[0]['id']}/rerun/", model.answer
        seen = []
        for answer in (verdicts(as_people_did), lenient, lenient):
            model.answer = answer
            seen.append((review.client.post(rerun).json()["reruns"][-1], review.states[1]))
    assert seen == [("fail", "undecided"), ("pass", "undecided"), ("pass", "met")]


def test_a_rerun_keeps_the_cause_that_was_typed(owner, project, api, page):
    with MockModel(verdicts(lambda prompt: "pass" if "Answer 29" in prompt else as_people_did(prompt))) as model:
        made = called_judge(owner, project, model, labelled_rows(15, 15))
        calibration = make_record(owner, made.version, made.set).calibration
        review, browser = Review(api(owner), project), page(owner)
        rerun = calibration.url("rerun", review.rows[0]["id"])
        assert 'value="Too lax."' in browser.post(rerun, {"note": "Too lax."}).text
        for _ in range(2):
            assert browser.post(rerun, {"kind": "missed-requirement", "note": "Too lax."}).status_code == 302
    assert [cause.note for cause in Cause.objects.all()] == ["Too lax."]
    assert review.rows[0]["reruns"] == ["pass", "pass"]


@pytest.mark.parametrize(
    ("blind", "value", "state"),
    [(Blind.YES, "pass", "met"), (Blind.NO, "pass", "undecided"), (Blind.YES, "fail", "undecided")],
)
def test_a_label_error_is_corrected_and_needs_another_persons_blind_label(
    owner, labeller, project, api, blind, value, state
):
    made, review = measured(owner, project, *ONE_FALSE_PASS), Review(api(owner), project)
    assert review.give("label-error", note="").status_code == 400
    review.give("label-error")
    assert review.states[1] == "undecided"
    save_label(labeller, made.set.entries.earliest("id"), Answer(value, "A note."), blind)
    assert review.states[1] == state

    after = make_record(owner, made.version, made.set)
    assert after.summary["figures"]["agreement"]["count"] == 30
    assert after.calibration.set_version.splits["development"]["adjudications"] == {"corrected": 1}


def test_alone_a_label_error_is_self_certified(owner, project, api, page):
    made, review = measured(owner, project, *ONE_FALSE_PASS), Review(api(owner), project)
    review.give("label-error")
    assert decide(review.client, made).json()["review"]["self_certified"] == 1
    assert "Self-certified: 1 label error" in page(owner).get(made.record.get_absolute_url()).text


def test_a_cause_carries_over_while_row_and_verdict_are_unchanged(owner, project, api):
    made, client = measured(owner, project, (2, "fail", "pass"), (2, "pass", "pass")), api(owner)
    Review(client, project).give("rubric-gap")
    changed = rows_of((2, "fail", "pass"), (1, "pass", "fail"))
    changed[1]["answer"] = "Corrected"
    import_rows(owner, made.set, changed, supersede=True)
    make_record(owner, made.version, made.set)
    causes = {row["key"]: row["cause"] and row["cause"]["kind"] for row in Review(client, project, 2).rows}
    assert causes == {"r0": "rubric-gap", "r1": None, "r2": None}


def test_past_fifty_a_fixed_random_fifty_need_a_cause(owner, project, api):
    measured(owner, project, (70, "pass", "fail"))
    review = Review(api(owner), project)
    wanted = [row["id"] for row in review.rows if row["to_read"]]
    assert len(wanted) == 50 and wanted != [row["id"] for row in review.rows[:50]]
    review.give("noise", wanted[1:])
    assert review.states[0] == "undecided"
    review.give("noise", wanted[:1])
    assert review.states[0] == "met"


def test_held_out_rows_take_no_cause_until_revealed(owner, project, api, page):
    made = measured(owner, project, *ONE_FALSE_PASS, split="held-out", reasoning="HIDDEN")
    review = Review(api(owner), project)
    assert review.rows == [] and review.give("noise", [made.record.rows.earliest("id").pk]).status_code == 400
    assert "HIDDEN" not in page(owner).get(made.record.calibration.url("disagreements")).text
    review.client.post(api_path(project, "sets", "answers", "reveal"), {"split": "held-out"})
    assert review.give("noise").status_code == 204


def test_who_owes_a_row_a_label_sees_no_figure_of_its_record(owner, maintainer, project, api, page):
    made = measured(owner, project, *ONE_FALSE_PASS)
    plan_labelling(owner, made.set, labels=2, people=[owner, maintainer])
    client, browser = api(maintainer), page(maintainer)

    assert client.get(made.path + "calibrations/1/").json()["record"] is None
    assert client.get(made.path + "calibrations/").json()["results"][0]["record"] is None
    assert all(
        "1 of the 15" not in browser.get(each.get_absolute_url()).text for each in (project, made.version, made.set)
    )
    for name in ("calibration", "disagreements", "approve"):
        assert browser.get(made.record.calibration.url(name)).status_code == 403
    for address in (project.get_absolute_url(), made.record.calibration.get_absolute_url()):
        assert "Open your queue" in browser.get(address).text
    assert 'aria-current="page">Your queue' in browser.get(project.url("project-queue")).text
    give_up_set(maintainer, made.set)
    assert "1 of the 15" in browser.get(project.get_absolute_url()).text
