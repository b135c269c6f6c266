"""Ways round a miss, a rejection or a second opinion. None may leave the gate at yes."""

import pytest

from calibration.decisions.services import grant, note_served_model, revoke
from calibration.decisions.watching import look_after_approvals
from calibration.runs.judge_files import file_of
from labelling.labels.models import Blind
from labelling.queue.answers import Answer
from labelling.queue.services import save_label
from registry.errors import Refused
from registry.jobs.worker import work
from tests.decisions.making import FLAWLESS, GATE, days_later, decide, measure_again, measured
from tests.making import api_path, import_rows, make_judge, make_record, make_set, rows_of
from tests.mock_model import MockModel, error, verdicts
from tests.runs.making import MODEL, as_people_did, called_judge, labelled_rows

LENIENT = (4, "fail", "pass"), (11, "fail", "fail"), (15, "pass", "pass")
"""It meets the bar for monitoring, and misses the one for a release."""


@pytest.fixture
def client(owner, api):
    return api(owner)


@pytest.fixture
def approved(owner, project, client):
    made = measured(owner, project)
    assert decide(client, made).status_code == 201
    return made


def later_set(owner, made):
    import_rows(owner, target := make_set(owner, made.rubric, "Later"), rows_of(*LENIENT, start=100))
    return target


def test_a_laxer_bar_does_not_hide_a_later_miss(owner, client, approved):
    assert make_record(owner, approved.version, later_set(owner, approved), preset="monitoring").outcome == "met"
    assert client.get(GATE).json()["state"] == "stale"


def test_a_miss_that_was_started_earlier_and_ends_later_counts(owner, project, client, request, settings):
    made, settings.LONGEST_WAIT_SECONDS = measured(owner, project), 0
    later_set(owner, made)
    sent = request.getfixturevalue("sent_jobs")
    for name in ("later", "answers"):
        client.post(made.path + "calibrations/", {"set": name, "preset": "release-gate"})
        work(sent.pop())
    work(sent.pop())
    assert decide(client, made, calibration=3).status_code == 201
    work(sent.pop())
    assert "Calibration 2 missed" in client.get(GATE).json()["reasons"][0]


@pytest.fixture
def twin(client, approved):
    """Version 3 judges as version 1 does."""
    for method in ({"model": "other"}, {}):
        client.post(approved.path + "versions/", {"note": "Changed", "method": method})
    found = approved.version.judge.versions.get(number=3)
    assert found.fingerprint == approved.version.fingerprint
    return found


def test_a_miss_by_a_version_that_judges_alike_counts(owner, client, approved, twin):
    assert client.get(GATE + "?version=3").json()["state"] == "uncalibrated"
    make_record(owner, twin, later_set(owner, approved))
    assert client.get(GATE).json()["state"] == "stale"
    assert not client.get(GATE + f"?fingerprint={twin.fingerprint}").json()["trusted"]


def test_a_rejected_twin_is_not_outvoted_by_a_decision_on_another_use(owner, client, approved, twin):
    import_rows(owner, approved.set, rows_of(*FLAWLESS))
    make_record(owner, twin, approved.set)
    assert decide(client, approved, "reject", 2, reason="It invents things.").status_code == 201
    make_record(owner, approved.version, approved.set, preset="triage")
    assert decide(client, approved, calibration=3).status_code == 201
    for query in ("", f"?fingerprint={twin.fingerprint}"):
        assert client.get(GATE + query).json()["state"] == "rejected"


def test_a_required_probe_that_catches_the_judge_later_turns_the_gate(owner, project, client):
    with MockModel(verdicts(as_people_did)) as model:
        made = called_judge(owner, project, model, labelled_rows(15, 15))
        made.path = api_path(project, "judges", "grader")
        conditions = [{"figure": "agreement", "limit": 0.9, "at_least": True}]
        bar = {"name": "Steady", "rubric": "correct", "use": "release", "conditions": conditions}
        assert client.post(api_path(project, "bars"), bar | {"requirements": ["stability"]}).status_code == 201
        client.post(made.calibrations, {"set": "answers", "bar": "steady"})
        client.post(made.calibrations + "1/probes/", {"kind": "stability"})
        assert decide(client, made).status_code == 201
        model.answer = verdicts(lambda prompt: "pass")
        client.post(made.calibrations + "1/probes/", {"kind": "stability"})
    assert "has caught it" in client.get(GATE).json()["reasons"][0]


def call_them_label_errors(client, owner, made):
    path = made.path + "calibrations/1/disagreements/"
    rows = [row["id"] for row in client.get(path).json()["results"]]
    assert (
        client.post(path, {"rows": rows, "kind": "label-error", "note": "So.", "right_label": "fail"}).status_code
        == 400
    )
    client.post(path, {"rows": rows, "kind": "label-error", "note": "So."})


def import_other_labels(client, owner, made):
    import_rows(owner, made.set, rows_of((4, "pass", None)), supersede=True)


@pytest.mark.parametrize("relabel", [call_them_label_errors, import_other_labels])
def test_relabelling_false_passes_and_measuring_again_takes_a_second_opinion(owner, labeller, project, client, relabel):
    made = measured(owner, project, *LENIENT)
    relabel(client, owner, made)
    assert make_record(owner, made.version, made.set).outcome == "met"
    for value, status in (("fail", 400), ("pass", 201)):
        for entry in made.set.entries.order_by("id")[:4]:
            save_label(labeller, entry, Answer(value, "A note."), Blind.YES)
        assert decide(client, made, calibration=2).status_code == status


def test_alone_they_stay_self_certified_in_the_next_record(owner, project, client):
    made = measured(owner, project, *LENIENT)
    import_other_labels(client, owner, made)
    make_record(owner, made.version, made.set)
    assert decide(client, made, calibration=2).json()["review"]["self_certified"] == 4


def test_verdicts_that_were_mended_after_a_miss_are_counted(owner, project, client):
    made = measured(owner, project, *LENIENT)
    import_rows(owner, made.set, rows_of((5, None, "fail"), reasoning="New"), supersede=True)
    make_record(owner, made.version, made.set)
    found = [client.get(made.path + f"calibrations/{number}/readiness/").json() for number in (1, 2)]
    assert [each["replaced_verdicts"] for each in found] == [0, 4]


def test_owners_hear_once_of_a_monthly_rerun_that_stops_short(owner, project, client):
    with MockModel(verdicts(as_people_did)) as model:
        made = called_judge(owner, project, model, labelled_rows(15, 15))
        make_record(owner, made.version, made.set)
        made.path = api_path(project, "judges", "grader")
        decide(client, made)
        model.answer = lambda request: error(401, "The key was withdrawn.")
        for days in (31, 32, 33):
            with days_later(days):
                look_after_approvals()
    assert "stopped short" in owner.notices.get().text


def test_an_approval_is_looked_after_again_once_its_judge_is_back(owner, client, approved):
    for days, archived in ((1, True), (85, False)):
        client.patch(approved.path, {"archived": archived})
        with days_later(days):
            look_after_approvals()
    assert "ends on" in owner.notices.get().text


class Staged:
    """Grader and Cheap have the same verdicts on the same labelled rows."""

    def __init__(self, owner, project, client, preset="release-gate"):
        self.project, self.client, self.made = project, client, measured(owner, project, preset=preset)
        import_rows(owner, self.made.set, rows_of(*FLAWLESS), judge="Cheap")
        assert decide(client, self.made).status_code == 201

    def approve(self, judge, **given):
        path = api_path(self.project, "judges", judge)
        started = self.client.post(path + "calibrations/", {"set": "answers", "preset": "release-gate", **given})
        return self.client.post(path + "decisions/", {"kind": "approve", "calibration": started.json()["number"]})

    def state(self, judge):
        return self.client.get(GATE.replace("grader", judge)).json()["state"]


@pytest.mark.parametrize("loss", ["revoked", "missed", "archived"])
def test_a_staged_judge_goes_stale_with_its_reference(owner, project, client, loss):
    staged = Staged(owner, project, client)
    staged.approve("cheap", reference="grader")
    assert staged.state("cheap") == "trusted"
    {
        "revoked": lambda: decide(client, staged.made, "revoke", reason="It invents things."),
        "missed": lambda: make_record(owner, staged.made.version, later_set(owner, staged.made)),
        "archived": lambda: client.patch(staged.made.path, {"archived": True}),
    }[loss]()
    assert staged.state("cheap") == "stale"


def test_a_reference_for_monitoring_backs_no_release(owner, project, client):
    staged = Staged(owner, project, client, "monitoring")
    assert staged.approve("cheap", reference="grader", preset="monitoring").status_code == 201
    assert "lacks the standing" in staged.approve("cheap", reference="grader").json()["detail"]


def test_two_judges_cannot_rest_on_each_other(owner, project, client):
    staged = Staged(owner, project, client)
    staged.approve("cheap")
    assert staged.approve("grader", reference="cheap").status_code == 201
    assert staged.approve("cheap", reference="grader", reference_calibration=1).status_code == 400
    assert staged.state("cheap") == staged.state("grader") == "trusted"


def test_the_old_models_verdicts_do_not_clear_a_change_of_model(owner, project, api):
    client, made = api(owner), measured(owner, project)
    for model in ("old", "new"):
        note_served_model(owner, made.version, model)
    import_rows(owner, made.set, rows_of((1, "pass", "pass"), start=500))
    make_record(owner, made.version, made.set)
    assert "reports new, and calibration 2 has verdicts of old" in decide(client, made, calibration=2).json()["detail"]
    measure_again(owner, made, "By the new model", *FLAWLESS)
    assert decide(client, made, calibration=3).status_code == 201
    assert client.get(GATE).json()["trusted"]


def test_after_a_rollback_the_old_models_verdicts_count_again(owner, project, api):
    made = measured(owner, project)
    for model in ("old", "new", "old"):
        note_served_model(owner, made.version, model)
    assert decide(api(owner), made).status_code == 400
    make_record(owner, made.version, made.set)
    assert decide(api(owner), made, calibration=2).status_code == 201


def test_a_run_of_the_old_model_does_not_clear_a_change_of_model(owner, project):
    with MockModel(verdicts(as_people_did)) as model:
        made = called_judge(owner, project, model, labelled_rows(15, 15))
        note_served_model(owner, made.version, "new")
        record = make_record(owner, made.version, made.set)
    with pytest.raises(Refused, match=f"production reports new, and calibration 1 has verdicts of {MODEL}"):
        grant(owner, record, "approve")


def test_a_revocation_is_not_replaced_by_an_approval_for_another_use(owner, project, api, page):
    client, made = api(owner), measured(owner, project)
    decide(client, made)
    revocation = revoke(owner, made.version, "Withdrawn.")
    grant(owner, make_record(owner, made.version, made.set, preset="triage"), "approve")
    assert client.get(GATE).json()["decision"] == revocation.pk
    assert "holds no longer" not in page(owner).get(project.url("certificate", "grader", revocation.pk)).text


def test_the_file_of_another_external_judge_does_not_pass_for_the_approved_one(owner, project, api):
    client, made = api(owner), measured(owner, project)
    decide(client, made)
    lax = make_judge(owner, made.rubric, "Lax")
    assert lax.fingerprint == made.version.fingerprint
    own, other = (client.post(GATE, file_of(each), format="json").json() for each in (made.version, lax))
    assert (own["trusted"], other["trusted"]) == (True, False)
    assert other["reasons"] == ["The file is of another judge, “Lax”."]


def test_a_decision_that_holds_no_longer_says_so_on_its_record_and_certificate(owner, project, api, page):
    client, browser, made = api(owner), page(owner), measured(owner, project)
    certificate = project.url("certificate", "grader", decide(client, made).json()["id"])

    def shown():
        return browser.get(made.record.get_absolute_url()).text, browser.get(certificate).text

    record, printed = shown()
    assert ", now " not in record and "✓ Trusted" in printed
    client.post(api_path(project, "scope-changes"), {"reason": "Now in German."})
    record, printed = shown()
    assert ", now stale" in record and "✓ Trusted" not in printed
    make_record(owner, made.version, made.set)
    decide(client, made, calibration=2)
    record, printed = shown()
    assert ", now replaced" in record and "holds no longer" in printed and "✓ Trusted" not in printed
    revoke(owner, made.version, "Withdrawn.")
    record, printed = shown()
    assert ", now revoked" in record and ">Revoked</span>" in printed
