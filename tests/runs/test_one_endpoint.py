from registry.connections.services import change_connection
from registry.jobs.worker import work
from tests.mock_model import MockModel, verdicts
from tests.runs.making import KEY, as_operator, as_people_did, called_judge


def test_a_run_is_not_resumed_at_another_url(owner, project, api, model):
    made, client = called_judge(owner, project, model), api(owner)
    assert (
        client.post(made.calibrations, {"set": "answers", "preset": "triage", "cap": 0.0001}).json()["record"] is None
    )
    with MockModel(verdicts(as_people_did)) as other, as_operator(owner):
        change_connection(owner, made.connection, KEY, url=other.url("openai"))
        assert "URL has changed" in client.post(made.calibrations + "1/resume/").json()["job"]["error"]
        assert other.calls == 0


def test_a_waiting_run_makes_no_call_on_an_archived_connection(owner, project, api, model, request, settings):
    made, settings.LONGEST_WAIT_SECONDS = called_judge(owner, project, model), 0
    sent = request.getfixturevalue("sent_jobs")
    api(owner).post(made.calibrations, {"set": "answers", "preset": "triage"})
    work(sent.pop())
    change_connection(owner, made.connection, archived=True)
    work(sent.pop())
    assert model.calls == 0
