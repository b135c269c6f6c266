from email import message_from_bytes, policy

import pytest
from rest_framework.test import APIClient

from calibration.decisions.watching import look_after_approvals
from calibration.review.models import Cause
from calibration.stats.bars import presets_for
from registry.notices.services import tell_owners
from registry.rubrics.scales import Scale
from registry.teams.services import create_project, create_team
from registry.teams.tokens import create_token
from tests.decisions.making import GATE, days_later, decide, in_days, measured
from tests.making import api_path, import_rows, make_record, rows_of
from tests.mock_model import MockModel, Reply, verdicts
from tests.runs.making import as_people_did, called_judge, labelled_rows

LENIENT = (15, "pass", "pass"), (10, "fail", "fail"), (5, "fail", "pass")


@pytest.mark.parametrize("verdict", ["pass", "fail"])
def test_no_cause_and_no_bar_gets_a_constant_judge_approved(owner, project, api, verdict):
    made, client = measured(owner, project, (15, "pass", verdict), (15, "fail", verdict)), api(owner)
    path = made.path + "calibrations/1/disagreements/"
    rows = [row["id"] for row in client.get(path).json()["results"]]
    for kind in Cause.Kind.values:
        cause = {"rows": rows, "kind": kind, "note": "So.", "accepted": True, "said_to_reproduce": True}
        assert client.post(path, cause).status_code == 204
        assert decide(client, made).status_code == 400

    # The label errors have now turned every label into the judge's own.
    lax = {"figure": "agreement", "limit": 0.5, "at_least": True}
    client.post(api_path(project, "bars"), {"name": "Lax", "rubric": "correct", "use": "release", "conditions": [lax]})
    for bar in [{"bar": "lax"}, *({"preset": each.key} for each in presets_for(Scale.parse("pass-fail")))]:
        again = client.post(made.path + "calibrations/", {"set": "answers", **bar}).json()
        assert again["record"]["figures"]["agreement"]["value"] == 1
        assert "same verdict" in decide(client, made, calibration=again["number"]).json()["detail"]


def test_diagnostic_rows_carry_no_decision(owner, project, api):
    assert "Diagnostic" in decide(api(owner), measured(owner, project, split="diagnostic")).json()["detail"]


def test_an_override_needs_a_reason_and_an_end_and_shows(owner, project, api, page):
    made, client = measured(owner, project, *LENIENT), api(owner)
    assert "does not meet its bar" in decide(client, made).json()["detail"]
    for wanting in ({"reason": "Launch."}, {"ends": in_days(7)}, {"reason": "Launch.", "ends": in_days(400)}):
        assert decide(client, made, "override", **wanting).status_code == 400
    assert decide(client, made, "override", reason="Launch day.", ends=in_days(7)).status_code == 201

    assert [client.get(GATE + query).json()["trusted"] for query in ("", "?allow_override=true")] == [False, True]
    for address in (project, made.version, made.record):
        assert "Overridden" in page(owner).get(address.get_absolute_url()).text
    with days_later(8):
        assert not client.get(GATE + "?allow_override=true").json()["trusted"]


def test_a_team_can_require_a_second_person(owner, maintainer, project, api):
    made, client = measured(owner, project), api(owner)
    client.post("/api/v1/teams/acme/policy/", {"second_person": True})
    confirm = made.path + f"decisions/{decide(client, made).json()['id']}/confirm/"
    robot = APIClient(headers={"Authorization": f"Bearer {create_token(owner, 'CI', role='maintainer')[1]}"})

    assert "second person" in " ".join(client.get(GATE).json()["reasons"])
    assert [each.post(confirm).status_code for each in (client, robot, api(maintainer), api(maintainer))] == [
        400,
        403,
        201,
        400,
    ]
    assert client.get(GATE).json()["trusted"]


def test_a_revocation_ends_a_proposal(owner, maintainer, project, api):
    made, client = measured(owner, project), api(owner)
    client.post("/api/v1/teams/acme/policy/", {"second_person": True})
    proposal = decide(client, made).json()["id"]
    decide(client, made, "revoke", reason="Second thoughts.")
    assert api(maintainer).post(made.path + f"decisions/{proposal}/confirm/").status_code == 400


def test_a_hard_safety_rule_is_never_left_to_the_judge(owner, project, api):
    made, client = measured(owner, project), api(owner)
    criteria = [{"key": "card", "question": "Does it leave out card numbers?", "safety": True}]
    client.post(
        api_path(project, "rubrics", "correct", "versions"),
        {"note": "Safety", "scale": "pass-fail", "criteria": criteria},
    )
    client.post(made.path + "versions/", {"note": "Follows"})
    import_rows(owner, made.set, rows_of((15, None, "pass"), (15, None, "fail")))
    client.post(made.path + "calibrations/", {"set": "answers", "preset": "release-gate", "carry_over": True})

    assert "hard safety rule" in decide(client, made, calibration=2).json()["person_checks"][0]
    assert decide(client, made, calibration=2, person_checks=["card"]).json()["scope"]["person_checks"] == ["card"]


def test_a_scope_can_be_narrowed_and_not_widened(owner, project, api):
    made, client = measured(owner, project, topic="refunds"), api(owner)
    assert decide(client, made, slices={"topic": ["returns"]}).status_code == 400
    assert decide(client, made, slices={"topic": []}).status_code == 201
    assert client.get(GATE + "?slice=topic=refunds").json()["state"] == "out-of-scope"


def test_a_record_shows_a_loosened_bar_and_the_versions_tried(owner, project, api, page):
    made, client = measured(owner, project, *LENIENT), api(owner)
    bar = api_path(project, "bars", made.record.calibration.bar_version.bar.slug, "versions")
    conditions = client.get(bar + "1/").json()["conditions"]
    client.post(
        bar, {"note": "Fits", "use": "release", "conditions": [conditions[0] | {"limit": 0.4}, *conditions[1:]]}
    )
    client.post(made.path + "calibrations/", {"set": "answers", "bar": bar.split("/")[-3]})

    first, second = (client.get(made.path + f"calibrations/{number}/readiness/").json() for number in (1, 2))
    assert (first["loosenings"], len(second["loosenings"]), second["versions_tried"]) == ([], 3, 1)
    assert "at most 10% of failures” became “False passes on at most 40%" in second["loosenings"][0]
    assert "The bar was loosened" in page(owner).get(project.url("calibration", "grader", 2)).text


def test_the_monthly_rerun_catches_a_changed_model_and_owners_hear(owner, project, api, page, settings, mailoutbox):
    settings.CAN_SEND_MAIL = True
    with MockModel(verdicts(as_people_did)) as model:
        made, client = called_judge(owner, project, model, labelled_rows(15, 15)), api(owner)
        make_record(owner, made.version, made.set)
        made.path = api_path(project, "judges", "grader")
        decide(client, made)
        with days_later(29):
            look_after_approvals()
        assert model.calls == 30
        answer = model.answer
        model.answer = lambda request: Reply(answer(request), model="gpt-4o-mini-2028")
        with days_later(31):
            look_after_approvals()
        assert model.calls == 60
    assert "gpt-4o-mini-2028 answered" in client.get(GATE).json()["reasons"][0]
    for _ in range(2):
        with days_later(32):
            look_after_approvals()
    (mail,) = mailoutbox
    assert mail.to == [owner.user.email] and "no longer trusted" in mail.body
    assert "no longer trusted" in page(owner).get(project.get_absolute_url()).text


def test_owners_hear_once_that_an_approval_will_end(owner, project, api):
    decide(api(owner), measured(owner, project))
    for days in (80, 84, 85):
        with days_later(days):
            look_after_approvals()
    assert ["ends on" in notice.text for notice in owner.notices.all()] == [True]


def test_names_stay_text_in_a_mailed_notice(owner, project, settings, mailoutbox):
    settings.CAN_SEND_MAIL, marker = True, "<b>R&D</b> {{ 7 }} {% now 'Y' %}"
    founder = create_team(owner.user, f"{marker}\r\nBcc: x@example.com")
    tell_owners(create_project(founder, f"{marker}\nCafé"), "approval.ending", marker, "/")
    (mail,) = mailoutbox
    sent = message_from_bytes(mail.message().as_bytes(), policy=policy.default)
    assert sent["Subject"].strip() == f"Judge Registry: {marker} Bcc: x@example.com / {marker} Café"
    assert (sent["Bcc"], sent.get_content_type(), sent.get_content().splitlines()[0]) == (None, "text/plain", marker)


def test_one_person_alone_cannot_require_a_second(owner, api):
    assert api(owner).post("/api/v1/teams/acme/policy/", {"second_person": True}).status_code == 400


def test_an_approval_for_triage_gates_no_release(owner, project, api):
    decide(client := api(owner), measured(owner, project, preset="triage"))
    answer = client.get(GATE).json()
    assert answer["trusted"] is False and "triage only" in " ".join(answer["reasons"])
    assert client.get(GATE + "?use=triage").json()["trusted"]
