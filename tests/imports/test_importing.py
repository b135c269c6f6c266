"""Importing again, superseding, splits, and all or nothing."""

import pytest

from calibration.imports import jobs, services
from calibration.imports.models import UploadPart
from calibration.imports.verdicts import GivenVerdicts
from calibration.runs.models import Verdict
from labelling.labels.models import Label
from registry.jobs.worker import work
from registry.teams.services import create_project
from tests.imports.ways import post_file, through_admin
from tests.making import api_path, import_rows, make_record, make_rubric, make_set, mapping_for, rows_of


@pytest.fixture
def client(api, maintainer):
    return api(maintainer)


@pytest.fixture
def send(client, answers):
    def sent(rows, target=answers, **options):
        given = {"set": target.slug, "rows": rows, "mapping": mapping_for(rows).as_dict(), **options}
        return client.post(api_path(target.project, "imports"), given, format="json")

    return sent


def confirm(client, target, reply, **decided):
    return client.post(api_path(target.project, "imports", reply.data["id"], "confirm"), decided, format="json")


def references(target):
    return dict(target.entries.values_list("item__key", "reference"))


def test_importing_again_adds_only_what_is_new(send, answers):
    assert send(rows_of((2, "pass", "pass"))).status_code == 201
    counts = send(rows_of((3, "pass", "pass"))).data["preview"]["counts"]
    assert [counts[name] for name in ("rows", "new_items", "labels", "verdicts")] == [3, 1, 1, 1]
    assert (answers.entries.count(), Label.objects.count(), Verdict.objects.count()) == (3, 3, 3)
    assert not UploadPart.objects.exists()


@pytest.mark.parametrize(("column", "kind"), [("answer", "text"), ("label", "label"), ("verdict", "verdict")])
def test_a_change_waits_for_consent_and_leaves_the_record_alone(send, client, owner, answers, column, kind):
    rows = rows_of((2, "pass", "pass"))
    send(rows)
    version = answers.project.judges.get().versions.get()
    record = make_record(owner, version, answers)
    address = api_path(answers.project, "judges", "grader", "calibrations", 1, "rows")
    before = client.get(address).json()
    rows[1][column] = "fail"
    refused = send(rows)
    assert refused.status_code == 400
    assert [(each["row"], each["kind"]) for each in refused.data["preview"]["changed"]] == [(2, kind)]
    assert confirm(client, answers, refused).status_code == 400
    assert confirm(client, answers, refused, supersede=True).status_code == 201
    assert client.get(address).json() == before
    after = make_record(owner, version, answers).result["figures"]
    assert record.result["figures"]["agreement"]["value"] == 1
    assert (after["compared"]["value"], after["agreement"]["value"]) == (2, 1 if kind == "text" else 0.5)


def test_corrected_text_loses_its_labels_under_every_rubric(send, owner, answers):
    tone = make_set(owner, make_rubric(owner, answers.project, "Tone"), "Tones")
    for target in (answers, tone):
        send(rows_of((2, "pass", None)), target)
    assert send([{"id": "r0", "answer": "Corrected"}], supersede=True).status_code == 201
    for target in (answers, tone):
        assert references(target) == {"r0": "", "r1": "pass"}
        assert target.entries.get(item__key="r0").item.private == {"question": "Question 0", "answer": "Corrected"}


def test_consent_covers_only_the_changes_that_were_shown(send, client, owner, answers):
    import_rows(owner, answers, rows_of((1, "pass", None), (1, "fail", None)))
    preview = send(rows_of((2, "fail", None)), dry_run=True)
    import_rows(owner, answers, rows_of((1, "fail", None), (1, "pass", None)), supersede=True)
    again = confirm(client, answers, preview, supersede=True)
    assert (again.status_code, again.data["preview"]["changed"][0]["row"]) == (400, 2)
    assert references(answers) == {"r0": "fail", "r1": "pass"}


@pytest.fixture
def meanwhile(monkeypatch):
    """Let something happen between an import's planning and its transaction."""

    def arrange(happening):
        plan = jobs.Plan

        def overtaken(*arguments):
            made = plan(*arguments)
            monkeypatch.setattr(jobs, "Plan", plan)
            happening()
            return made

        monkeypatch.setattr(jobs, "Plan", overtaken)

    return arrange


def test_a_stale_plan_is_made_again(send, meanwhile, owner, answers):
    meanwhile(lambda: import_rows(owner, answers, rows_of((2, "pass", "pass"))))
    assert send(rows_of((3, "pass", "pass"))).data["preview"]["counts"]["new_items"] == 1
    assert (answers.project.items.count(), Label.objects.count(), Verdict.objects.count()) == (3, 3, 3)


def test_a_stale_plan_does_not_undo_a_correction_to_another_field(send, meanwhile, owner, answers):
    send(rows_of((1, None, None)))
    meanwhile(lambda: import_rows(owner, answers, [{"id": "r0", "question": "Better"}], supersede=True))
    send([{"id": "r0", "answer": "Corrected"}], supersede=True)
    assert answers.entries.get().item.private == {"question": "Better", "answer": "Corrected"}


def test_a_rater_that_another_project_names_meanwhile_is_one_person(send, meanwhile, owner, answers):
    other = make_set(owner, make_rubric(owner, create_project(owner, "Other")))
    meanwhile(lambda: import_rows(owner, other, rows_of((1, "pass", None))))
    send(rows_of((1, "pass", None)))
    assert owner.team.raters.count() == 1


def test_a_failure_at_the_last_write_leaves_nothing(send, answers, monkeypatch):
    monkeypatch.setattr(GivenVerdicts, "write", lambda *arguments: 1 / 0)
    project, length = answers.project, answers.project.team.events.count()
    assert send(rows_of((2, "pass", "pass"))).status_code == 400
    assert (project.items.count(), project.judges.count(), project.team.events.count()) == (0, 0, length)


def test_one_bad_cell_stops_every_row(send, answers):
    reply = send(rows_of((2, "pass", None), (1, "perhaps", None)))
    assert reply.status_code == 400
    assert [(each["row"], each["column"]) for each in reply.data["preview"]["problems"]] == [(3, "label")]
    assert not answers.project.items.exists() and not UploadPart.objects.exists()


def test_verdicts_on_an_unknown_id_are_refused(send):
    assert "No item has the id “r0”" in send([{"id": "r0", "verdict": "pass"}]).data["detail"]


@pytest.mark.parametrize(
    ("differences", "cause"),
    [({}, "The same text"), ({"id": "twin"}, "The same text"), ({"id": "kin", "answer": "Other"}, "Its group")],
)
def test_a_development_row_cannot_come_back_as_held_out(send, owner, answers, differences, cause):
    (row,) = rows_of((1, "pass", None), group="chat")
    send([row])
    later = make_set(owner, answers.rubric, "Later")
    assert f"{cause} is in the development split" in send([row | differences], later, split="held-out").data["detail"]
    assert not later.entries.exists()


def test_a_cancelled_import_is_not_carried_out(send, client, answers, sent_jobs, settings):
    settings.LONGEST_WAIT_SECONDS = 0
    reply = send(rows_of((1, "pass", None)))
    assert reply.status_code == 202
    client.delete(api_path(answers.project, "imports", reply.data["id"]))
    work(*sent_jobs)
    assert confirm(client, answers, reply).status_code == 400
    assert not answers.entries.exists() and not UploadPart.objects.exists()


def test_unreadable_uploads_do_not_use_up_the_allowance(page, maintainer, answers, monkeypatch):
    monkeypatch.setattr(services, "MOST_WAITING", 1)
    for data in (b"PK\x03\x04", b"id,answer,label\n1,A,pass\n"):
        through_admin(page(maintainer), answers, data)
    assert answers.entries.count() == 1
    assert not UploadPart.objects.exists()


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [({"fields": ["anser"]}, "Did you mean “answer”"), ({"feilds": ["answer"]}, "no such field"), ([1], "mapping")],
)
def test_a_wrong_mapping_is_explained(client, answers, mapping, cause):
    reply = post_file(client, answers, b"id,answer\n1,A\n", mapping)
    assert (reply.status_code, cause in reply.content.decode()) == (400, True)


def test_the_short_way_measures_on_the_split_that_has_labels(page, maintainer, project):
    data = b"id,answer,label,verdict,split\n1,A,,pass,dev\n2,B,fail,pass,test\n"
    through_admin(page(maintainer), project, data)
    assert project.judges.get().calibrations.get().split == "held-out"


def test_two_rows_that_are_one_stored_item_are_named(owner, project):
    rubric = make_rubric(owner, project)
    import_rows(owner, make_set(owner, rubric), [{"id": "known", "answer": "Yes"}])
    rows = [{"id": "known", "answer": "Yes", "label": "pass"}, {"answer": "Yes", "label": "fail"}]
    (problem,) = import_rows(owner, make_set(owner, rubric, "Other"), rows, dry_run=True).preview["problems"]
    assert (problem["row"], "same stored item as row 1" in problem["message"]) == (2, True)
