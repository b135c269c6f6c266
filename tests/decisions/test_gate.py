from datetime import timedelta

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from calibration.decisions.gate import seal_answers
from calibration.decisions.models import GateSeal
from calibration.decisions.services import add_false_pass_deadline, note_served_model
from calibration.decisions.standing import live_version, standing
from registry.history.canonical import canonical_bytes
from registry.history.chain import head_of, record
from tests.decisions.making import FLAWLESS, GATE, days_later, decide, in_days, measure_again, measured
from tests.history.breaks import find_break
from tests.making import api_path, import_rows, make_judge, make_record, rows_of
from tests.people import api_client
from tests.sharing import built_once


@pytest.fixture
def client(owner, api):
    return api(owner)


def approve_through_the_api(owner, project):
    made, client = measured(owner, project, topic="refunds"), api_client(owner)
    assert client.get(GATE).json()["state"] == "unapproved"
    assert decide(client, made).status_code == 201
    assert client.get(GATE).json()["trusted"]
    return made


shared, owner, project, approved = built_once(approve_through_the_api)


def refusal(client, query=""):
    answer = client.get(GATE + query).json()
    assert answer["trusted"] is False
    return answer["state"], " ".join(answer["reasons"])


def test_an_answer_is_signed_logged_and_sealed(owner, auditor, project, approved, api):
    pipeline = api(auditor)
    answer = pipeline.get(GATE + "?release=abc123&slice=topic=refunds").json()
    signed = answer["checkpoint"]

    assert (answer["trusted"], answer["provisional"], answer["calibration"], answer["ends"]) == (
        True,
        True,
        1,
        in_days(90),
    )
    assert (signed["length"], signed["head"]) == head_of(owner.team)
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(signed["key"])).verify(
        bytes.fromhex(signed["signature"]), canonical_bytes({name: signed[name] for name in ("team", "length", "head")})
    )
    assert pipeline.get(api_path(project, "gate-answers") + "?release=abc123").json()["results"] == [answer]
    seal_answers()
    assert not GateSeal.objects.exists()
    seal_answers(timedelta(0))
    seal_answers(timedelta(0))
    assert [seal.count for seal in GateSeal.objects.all()] == [3]
    assert find_break(owner.team) is None


def test_the_scope_holds_for_use_and_slice(client, approved):
    assert refusal(client, "?slice=topic=returns")[0] == refusal(client, "?slice=language=de")[0] == "out-of-scope"
    assert "release gate only" in refusal(client, "?use=triage")[1]
    assert client.get(GATE + "?slices=topic=returns").status_code == 400


def test_a_new_version_is_uncalibrated(client, approved):
    client.post(approved.path + "versions/", {"note": "Cheaper", "method": {"model": "small"}})
    assert client.get(GATE).json()["trusted"]
    assert refusal(client, "?version=2")[0] == refusal(client, "?version=9")[0] == "uncalibrated"
    before = timezone.now()
    client.post(approved.path + "versions/2/live/")
    assert refusal(client)[0] == "uncalibrated"
    assert live_version(approved.version.judge, before) == approved.version


def test_the_file_that_ships_must_be_the_one_that_was_measured(client, approved):
    file = client.get(approved.path + "files/1/").json()
    assert client.post(GATE, file).json()["trusted"]
    for edit in (
        {"method": {"model": "other"}},
        {"rubric": file["rubric"] | {"paragraph": "Else."}},
        {"request": {"x": 1}},
    ):
        assert client.post(GATE, file | edit).json()["state"] == "uncalibrated"


def test_an_approval_expires(client, approved):
    with days_later(90):
        assert client.get(GATE).json()["trusted"]
    with days_later(91):
        assert "approval ended" in refusal(client)[1]
        assert "days old" in decide(client, approved).json()["detail"]


def test_a_changed_scope_takes_a_new_calibration(owner, project, client, approved):
    before = timezone.now()
    client.post(api_path(project, "scope-changes"), {"reason": "Now in German."})
    assert "Now in German." in refusal(client)[1]
    assert standing(approved.version, "release", at=before).state == "trusted"
    assert decide(client, approved).status_code == 400
    make_record(owner, approved.version, approved.set)
    assert decide(client, approved, calibration=2).status_code == 201
    assert client.get(GATE).json()["trusted"]


@pytest.mark.parametrize(
    ("groups", "split", "trusted"),
    [
        ([(15, "pass", "pass"), (10, "fail", "fail"), (5, "fail", "pass")], "audit", False),
        ([(15, "pass", "pass"), (10, "fail", "fail"), (5, "fail", "pass")], "diagnostic", True),
        ([(4, "pass", "pass"), (3, "fail", "fail"), (1, "fail", "pass")], "audit", True),
        ([(4, "pass", "pass"), (8, "fail", "pass")], "audit", False),
        (FLAWLESS, "audit", True),
    ],
)
def test_a_later_miss_turns_the_gate_unless_the_rows_are_too_few_to_tell(
    owner, client, approved, groups, split, trusted
):
    measure_again(owner, approved, "Later", *groups, split=split)
    assert client.get(GATE).json()["trusted"] is trusted


def test_a_served_model_that_changes_in_production(owner, client, approved):
    note_served_model(owner, approved.version, "model-2026")
    assert client.get(GATE).json()["trusted"]
    note_served_model(owner, approved.version, "model-2027")
    assert "model-2027" in refusal(client)[1]


@pytest.mark.parametrize(("measured_after", "trusted"), [(None, False), (13, True), (15, False)])
def test_an_accepted_false_pass_must_be_measured_in_time(owner, client, approved, measured_after, trusted):
    import_rows(owner, approved.set, rows_of((1, "fail", "pass"), start=99))
    with record(owner, "scope.changed") as change:
        change.about(approved.version.judge)
        add_false_pass_deadline(change, approved.version.judge, approved.set.entries.latest("id"), 14)
    assert client.get(GATE).json()["trusted"]
    if measured_after:
        with days_later(measured_after):
            make_record(owner, approved.version, approved.set)
    with days_later(16):
        assert client.get(GATE).json()["trusted"] is trusted


@pytest.mark.parametrize(("kind", "state"), [("revoke", "revoked"), ("reject", "rejected")])
def test_revoking_and_rejecting_need_a_reason(client, approved, kind, state):
    assert decide(client, approved, kind).status_code == 400
    decide(client, approved, kind, reason="It invents things.")
    assert refusal(client)[0] == state


def test_a_project_is_trusted_only_where_all_its_judges_are(owner, client, approved):
    path = GATE.removesuffix("grader/")
    assert client.get(path).json()["trusted"]
    make_judge(owner, approved.rubric, "Tone")
    assert client.get(path).json()["reasons"] == ["acme/app/tone: Version 1 has never been calibrated."]
    for slug in ("tone", "grader"):
        client.patch(approved.path.replace("grader", slug), {"archived": True})
    assert not client.get(path).json()["trusted"] and not client.get(GATE).json()["trusted"]


def test_a_project_is_answered_in_the_same_queries_whatever_its_judges_and_records(owner, project, client, approved):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert client.get("/api/v1/gate/acme/app/").status_code == 200
        return len(made)

    # A token's first use is noted, with one query more.
    queries()
    for_one = queries()
    for name in ("Second", "Third"):
        version = make_judge(owner, approved.rubric, name)
        import_rows(owner, approved.set, rows_of(*FLAWLESS, topic="refunds"), judge=name)
        for _ in range(2):
            make_record(owner, version, approved.set)
    measure_again(owner, approved, "More", *FLAWLESS)
    assert queries() == for_one


def test_the_next_step_follows_the_standing(owner, project, client, approved, page):
    def shown():
        return page(owner).get(project.get_absolute_url()).text

    assert f"holds until {(timezone.now() + timedelta(days=90)):%-d %b %Y}." in shown()
    with days_later(91):
        assert "Measure it again, and decide anew." in shown()
    decide(client, approved, "reject", reason="It is too lax.")
    assert "Change one thing, and measure again." in shown()
