import pytest

from calibration.runs.models import Verdict
from labelling.tables.mapping import Mapping, RaterColumns
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Criterion, Wording
from tests.history.breaks import find_break
from tests.making import api_path, import_rows, make_judge, make_rubric, make_set
from tests.mock_model import Reply, error, verdicts
from tests.runs.making import KEY, MODEL, as_people_did, called_judge, connect, labelled_rows

START = {"set": "answers", "preset": "triage"}


def figure(reply, name):
    return reply["record"]["result"]["figures"][name]["value"]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_run_ends_in_a_record_with_its_prompts_and_totals(owner, project, api, model, provider):
    rows = [row | {"note": "NOTE-MARKER"} for row in labelled_rows(3, 3)]
    made, client = called_judge(owner, project, model, rows, provider), api(owner)
    expected = client.get(made.calibrations + "estimate/?set=answers").json()
    reply = client.post(made.calibrations, START).json()

    assert expected["calls"] == model.calls == 6
    assert (figure(reply, "agreement"), reply["verdicts_may_predate_bar"]) == (1, False)
    usage = reply["record"]["usage"]
    assert (usage["calls"], usage["input_tokens"], usage["served_models"]) == (6, 600, [MODEL])
    assert (usage["cost"] is None) == (expected["cost"] is None) == (provider == "anthropic")
    (call,) = client.get(made.calibrations + "1/rows/").json()["results"][0]["verdicts"]
    assert "Good Answer 0" in call["details"]["request"] and "As the mock decided" in call["details"]["raw"]
    assert {request.key for request in model.requests} == {KEY}
    assert not any("NOTE-MARKER" in str(request.body) for request in model.requests)
    assert find_break(owner.team) is None


def test_no_failure_becomes_a_label_and_only_errors_are_retried(owner, project, api, model):
    faults = {
        "Answer 1.": error(500),
        "Answer 2.": Reply('{"explanation": "The date is wrong."}'),
        "Answer 3.": Reply('{"verdict":"pass","explanation":"Howev', stop="length"),
        "Answer 4.": Reply(refusal="No."),
        "Answer 5.": "cannot judge",
    }
    model.answer = verdicts(
        lambda prompt: next((faults[key] for key in faults if key in prompt), as_people_did(prompt))
    )
    made, client = called_judge(owner, project, model, labelled_rows(6, 2)), api(owner)
    first = client.post(made.calibrations, START).json()

    kinds = ("error", "unreadable", "truncated", "refused", "abstained")
    assert first["record"]["result"]["unjudged"] == {kind: {"pass": 1} for kind in kinds}
    assert (figure(first, "compared"), figure(first, "agreement")) == (3, 1)

    model.reset()
    model.answer = verdicts(as_people_did)
    second = client.post(made.calibrations + "1/retry/").json()
    assert (second["number"], model.calls, figure(second, "compared")) == (2, 1, 4)
    assert figure(client.get(made.calibrations + "1/").json(), "compared") == 3
    assert "retried already" in client.post(made.calibrations + "1/retry/").json()["detail"]


def test_repeats_give_a_majority_and_an_unstable_row(owner, project, api, model):
    answers = iter(["pass", "fail", "pass"])
    model.answer = verdicts(lambda prompt: next(answers))
    made, client = called_judge(owner, project, model, labelled_rows(1, 0), repeats=3), api(owner)
    client.post(made.calibrations, START)
    (row,) = client.get(made.calibrations + "1/rows/?doubt=unstable").json()["results"]

    assert (row["value"], len(row["verdicts"])) == ("pass", 3)
    assert client.post(made.calibrations + "1/resume/").status_code == 400
    assert model.calls == 3


@pytest.mark.parametrize(
    ("fault", "calls", "words"),
    [
        (error(401, f"Incorrect API key: {KEY}"), 1, "refused the key"),
        (error(404), 1, "was not found"),
        (error(429, code="insufficient_quota"), 1, "then resume"),
        (error(503), 15, "3 calls in a row failed"),
    ],
)
def test_a_fault_of_the_endpoint_stops_the_run_early_and_it_resumes(owner, project, api, model, fault, calls, words):
    model.answer = lambda request: fault
    made, client = called_judge(owner, project, model), api(owner)
    stopped = client.post(made.calibrations, START).json()

    assert (stopped["record"], model.calls) == (None, calls)
    assert words in stopped["job"]["error"] and KEY not in stopped["job"]["error"]
    model.answer = verdicts(as_people_did)
    assert figure(client.post(made.calibrations + "1/resume/").json(), "compared") == 6


def test_a_spending_cap_pauses_the_run_before_it_is_passed(owner, project, api, model):
    made, client = called_judge(owner, project, model, labelled_rows(20, 20)), api(owner)
    paused = client.post(made.calibrations, START | {"cap": 0.0003}).json()

    assert "spending cap" in paused["job"]["error"]
    assert 0.0002 < sum(Verdict.objects.values_list("cost", flat=True)) <= 0.0003
    assert figure(client.post(made.calibrations + "1/resume/", {"cap": 5}).json(), "compared") == model.calls == 40


def test_a_field_that_the_set_lacks_stops_it_before_any_call(owner, project, api, model):
    made = called_judge(owner, project, model, basis="prompt", prompt="{{context}}", fields=("context",))
    refused = api(owner).post(made.calibrations, START)
    assert "“context”" in refused.json()["set"][0] and model.calls == 0


def test_checks_in_code_need_no_connection(owner, project, api):
    check = Criterion("good", "Is it good?", check={"kind": "contains", "field": "answer", "value": "Good"})
    rubric = create_rubric(owner, project, "Checked", Scale.parse("pass-fail"), Wording("", (check,))).rubric
    import_rows(owner, make_set(owner, rubric), labelled_rows(2, 2))
    make_judge(owner, rubric, basis="criteria", fields=("answer",))
    reply = api(owner).post(api_path(project, "judges", "grader", "calibrations"), START).json()
    assert (figure(reply, "agreement"), reply["record"]["usage"]["cost"]) == (1, 0)


def test_a_pairwise_judge_runs_both_orders(owner, project, api, model):
    model.answer = verdicts(lambda prompt: "A")
    rubric = make_rubric(owner, project, scale="pairwise")
    mapping = Mapping(id="id", fields=("one", "two"), raters=(RaterColumns("Ann", "label"),))
    import_rows(owner, make_set(owner, rubric), [{"id": 1, "one": "x", "two": "y", "label": "A"}], mapping)
    connect(owner, model)
    make_judge(
        owner,
        rubric,
        basis="holistic",
        provider="openai",
        model=MODEL,
        fields=("one", "two"),
        candidates=("one", "two"),
    )
    path, client = api_path(project, "judges", "grader", "calibrations"), api(owner)

    assert figure(client.post(path, START).json(), "swap_consistency") == 0
    assert [(row["value"], row["doubt"]) for row in client.get(path + "1/rows/").json()["results"]] == [
        ("tie", "order-dependent")
    ]


def test_a_trial_shows_prompts_from_development_rows_only_and_makes_no_record(owner, maintainer, project, api, model):
    rows = [row | {"split": "held-out" if at < 2 else "development"} for at, row in enumerate(labelled_rows(5, 3))]
    made = called_judge(owner, project, model, rows)
    asked = {"rubric": "correct", "method": made.version.method.as_dict()}
    trial = api(owner).post(api_path(project, "trials"), asked).json()

    assert [(each["key"], each["value"]) for each in trial["results"]] == [
        ("r2", "pass"),
        ("r3", "pass"),
        ("r5", "fail"),
        ("r6", "fail"),
    ]
    assert "Good Answer 2" in trial["results"][0]["details"]["request"]
    assert not Verdict.objects.exists() and not made.version.calibrations.exists()
    assert api(maintainer).get(api_path(project, "trials", trial["id"])).status_code == 404


def test_recalibrating_repeats_the_last_record_of_each_judge_on_a_model(owner, project, api, model):
    made, client = called_judge(owner, project, model), api(owner)
    make_judge(owner, made.rubric, "Other", **made.version.method.as_dict() | {"model": "gpt-4o"})
    for slug in ("grader", "other"):
        client.post(api_path(project, "judges", slug, "calibrations"), START)
    path = "/api/v1/teams/acme/recalibrations/"

    assert [(each["judge"], each["number"]) for each in client.post(path, {"model": "gpt-4o"}).json()] == [("other", 2)]
    assert [each["number"] for each in client.post(path, {"project": "app"}).json()] == [2, 3]
    assert model.calls == 30
    assert client.post(path, {"model": "unused"}).status_code == 400
