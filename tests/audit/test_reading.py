import csv
from io import BytesIO, StringIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from calibration.bars.services import Terms, revise_bar
from calibration.decisions.services import grant, revoke
from calibration.records.services import calibrate_current_rows
from calibration.stats.bars import Condition
from labelling.queue.adjudicating import adjudicate
from labelling.sets.services import reveal
from registry.judges.method import Method
from registry.judges.services import make_live, revise_judge
from registry.rubrics.services import revise_rubric
from registry.rubrics.wording import Wording
from registry.teams.services import create_project
from tests.audit.forging import files_of
from tests.decisions.making import GATE, days_later, in_days, measured
from tests.making import import_rows, rows_of

AUDIT = "/api/v1/teams/acme/audit/"


def test_each_thing_that_deserves_a_look_is_listed(api, page, owner, auditor, project):
    groups = (15, "pass", "pass"), (9, "fail", "fail"), (6, "fail", "pass")
    made = measured(owner, project, *groups, split="held-out")
    reveal(owner, made.set, "held-out")
    adjudicate(owner, made.set.entries.get(item__key="r29"), "corrected", "It is right", "pass")
    make_live(owner, version := revise_judge(owner, made.version.judge, Method(model="other"), "Another model"))
    import_rows(owner, made.set, rows_of(*groups))
    looser = Terms("release", [Condition.from_dict(made.record.assessment["conditions"][0]["condition"])], ["causes"])
    bar = revise_bar(owner, made.record.calibration.bar_version.bar, looser, "Easier")
    calibrate_current_rows(owner, [version], made.set, "held-out", bar)
    ends = made.record.event.at.date()
    decision = grant(owner, version.calibrations.get().record, "override", "We ship on Friday", ends)

    (found,) = api(auditor).get(AUDIT).json()["results"]
    assert [each["topic"] for each in found["concerns"]] == [
        *("override", "self-approval", "loosened-bar", "not-blind", "corrected", "spent", "attempts")
    ]
    standing = found["standing"]
    assert (standing["state"], standing["decided_by"], standing["ends"]) == ("overridden", "Acme Owner", in_days(0))
    assert standing["figures"]["false_pass_rate"]["count"] == 5
    for address in ("/audit/", project.url("certificate", "grader", decision.pk)):
        shown = page(auditor).get(address).text
        assert all(words in shown for words in ("We ship on Friday", "is attempt 2", "5 of 14"))


def test_the_home_shows_only_what_its_reader_may_read_in_as_many_queries(page, owner, maintainer, labeller, project):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert browser.get("/audit/").status_code == 200
        return len(captured)

    browser = page(owner)
    grant(maintainer, measured(owner, project).record, "approve")
    few = queries()
    grant(maintainer, measured(owner, create_project(owner, "Other")).record, "approve")
    assert queries() == few
    shown = browser.get("/audit/").text
    assert ("2 of 2 judges are trusted" in shown, "Self-approvals" in shown) == (True, False)
    assert "Grader" not in page(labeller).get("/audit/").text


def test_as_of_gives_what_the_gate_said_then(api, owner, auditor, approved):
    client = api(auditor)
    said = [client.get(GATE).json()]
    with days_later(100):
        said.append(client.get(GATE).json())
    with days_later(101):
        revoke(owner, approved.version, "Too old")
        said.append(client.get(GATE).json())
    assert [each["state"] for each in said] == ["trusted", "stale", "revoked"]
    for answer in said:
        (then,) = client.get(approved.path + "as-of/", {"at": answer["at"]}).json()["standings"]
        assert all(then[name] == answer[name] for name in ("state", "reasons", "decision", "calibration"))
    assert client.get(approved.path + "as-of/", {"at": "2001-01-01T00:00"}).json()["version"] is None
    assert client.get(approved.path + "as-of/", {"at": "soon"}).status_code == 400


def test_the_timeline_filters_and_exports(api, page, maintainer, auditor, approved, command, tmp_path):
    with days_later(3):
        revise_rubric(maintainer, approved.rubric, approved.version.scale, Wording("The answer is kind."), "Softer")
    client = api(auditor)

    def told(**filters):
        return client.get(approved.path + "timeline/", filters).json()["results"]

    (revision,) = told(person=maintainer.user.email)
    assert told(since=in_days(2)) == [revision] != told(until=in_days(2))[:1]
    assert {"state": "added", "text": "kind."} in revision["changes"]["What good means"]
    assert [each["remark"] for each in told(topic="decision")] == ["Good enough"]
    assert {"bar.created", "set.frozen", "import.completed", "calibration.recorded"} < {each["kind"] for each in told()}

    (saved := tmp_path / "history.csv").write_bytes(client.get(approved.path + "timeline/export/csv/").getvalue())
    rows = list(csv.DictReader(StringIO(saved.read_text("utf-8-sig"))))
    assert [int(row["entry"]) for row in rows] == [each["number"] for each in told()][::-1]
    assert rows[-1]["changes"] == "What good means: The answer is [-correct.-]{+kind.+}"
    assert "matching the checkpoint" in command("verify", "--checkpoint", saved)[1]
    address = approved.set.project.url("timeline", "grader")
    for query in ({"at": "soon"}, {"since": "never"}, {"at": "0001-01-01"}, {"at": "9999-12-31T23:59-23:00"}):
        assert page(auditor).get(address, query).status_code == 200


def test_a_certificate_carries_a_checkpoint_that_ends_at_its_decision(api, page, owner, approved, command, tmp_path):
    revocation = revoke(owner, approved.version, "Too old")
    reply = api(owner).get(f"{approved.path}certificates/{approved.decision.pk}/")
    found = reply.json()
    assert (found["fingerprint"], found["now"]["state"]) == (approved.version.fingerprint, "revoked")
    assert found["set_digest"] == approved.record.calibration.set_version.rows_digest
    (saved := tmp_path / "certificate.json").write_bytes(reply.content)
    assert f"through entry {approved.decision.event.number}," in command("verify", "--checkpoint", saved)[1]
    assert api(owner).get(f"{approved.path}certificates/{revocation.pk}/").json()["figures"] is None
    assert "Too old" in page(owner).get(approved.set.project.url("certificate", "grader", revocation.pk)).text


def test_the_timeline_leads_with_the_standing_and_its_field_shows_a_linked_moment(page, auditor, approved):
    browser, address, at = page(auditor), approved.set.project.url("timeline", "grader"), approved.decision.event.at
    assert "Version 1 is in use. Its standing: trusted." in browser.get(address).text
    assert f'value="{at:%Y-%m-%dT%H:%M:%S}"' in browser.get(address, {"at": at.isoformat()}).text


def test_whoever_may_read_is_offered_the_audit(page, owner, labeller):
    offered = ['href="/audit/"' in page(member).get("/teams/acme/tokens/").text for member in (owner, labeller)]
    assert offered == [True, False]


def test_a_name_in_the_history_stands_out_and_stays_text(page, owner):
    create_project(owner, "<i>x</i> {0}")
    assert "<b>&lt;i&gt;x&lt;/i&gt; {0}</b>" in page(owner).get("/teams/acme/history/").text


@pytest.mark.parametrize(
    ("each", "split", "provisional"), [(50, "held-out", False), (49, "held-out", True), (50, "development", True)]
)
def test_wherever_figures_show_they_are_provisional_on_few_or_tuned_rows(
    api, page, owner, auditor, project, each, split, provisional
):
    made = measured(owner, project, (each, "pass", "pass"), (each, "fail", "fail"), split=split)
    client, browser, decision = api(auditor), page(auditor), grant(owner, made.record, "approve")
    answers = [
        client.get(GATE).json(),
        client.get(made.path + "calibrations/1/").json()["record"],
        client.get(made.path + "as-of/").json()["standings"][0],
        client.get(f"{made.path}certificates/{decision.pk}/").json(),
        client.get("/api/v1/teams/acme/audit/").json()["results"][0]["standing"],
    ]
    assert {answer["provisional"] for answer in answers} == {provisional}
    pages = [made.record.get_absolute_url(), "/audit/", project.url("gate"), project.url("timeline", "grader")]
    texts = [browser.get(address).text for address in (*pages, project.url("certificate", "grader", decision.pk))]
    texts.append(files_of(BytesIO(client.get("/api/v1/teams/acme/evidence/").getvalue()))["index.html"].decode())
    assert {"provisional" in text.lower() for text in texts} == {provisional}


def test_an_entrys_time_as_it_is_shown_gives_the_standing_after_it(page, auditor, project, approved):
    second = approved.decision.event.at.strftime("%Y-%m-%dT%H:%M:%S")
    shown = page(auditor).get(project.url("timeline", "grader"), {"at": second}).text
    assert "Its standing: trusted" in shown and f"{second[-8:]} UTC</time>" in shown
