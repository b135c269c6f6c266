from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from labelling.labels.models import Blind, Label
from labelling.queue.answers import Answer
from labelling.queue.models import Task
from labelling.queue.services import save_label
from registry.rubrics.scales import Scale
from registry.rubrics.services import revise_rubric
from registry.rubrics.wording import Wording
from registry.teams.services import create_project, remove_member
from tests.making import import_rows, make_rubric, make_set, rows_of
from tests.people import add_member
from tests.queue.rater import number, unlabelled_set


def test_one_label_then_two(owner, project, boss, ann, bob):
    target = unlabelled_set(owner, project, 2)
    boss.plan(target, labels=1)
    first, second = ann.next(), bob.next()
    assert (number(first), number(second), boss.next()) == (0, 1, None)
    assert ann.next()["id"] == first["id"]
    assert ann.label(first) is bob.label(second) is None
    boss.plan(target, labels=2)
    assert (ann.label_all(), bob.label_all(), boss.next()) == ([1], [0], None)
    assert list(target.entries.values_list("votes", "state")) == [(2, "agreed")] * 2
    assert set(Label.objects.values_list("blind", flat=True)) == {"yes"}


def test_the_default_follows_the_size_of_the_team(owner, project, boss, acting):
    target = unlabelled_set(owner, project, 3)
    assert boss.label_all() == [0, 1, 2]
    assert boss.get("sets", target.slug, "labelling", "plan")["open_rows"] == 0
    assert acting(add_member(owner, "labeller")).label_all() == [0, 1, 2]
    assert acting(add_member(owner, "reviewer")).next() is None


def test_an_abandoned_claim_expires_and_a_late_label_is_kept(owner, project, boss, ann, bob):
    boss.plan(unlabelled_set(owner, project, 1), labels=1)
    abandoned = ann.next()
    assert bob.next() is None
    Task.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert bob.label_all() == [0]
    ann.label(abandoned)
    assert Label.objects.count() == 2


def test_a_member_who_leaves_loses_their_tasks(owner, project, labeller, boss, ann, bob):
    target = unlabelled_set(owner, project, 1)
    boss.plan(target, labels=1, people=[labeller.user.email, "reviewer@acme.example"])
    assert ann.next() and bob.next() is None
    remove_member(owner, labeller)
    assert bob.label_all() == [0]
    assert boss.get("sets", target.slug, "labelling", "plan")["people"] == ["reviewer@acme.example"]


def test_overlap_and_named_people(owner, project, boss, ann, bob):
    target = unlabelled_set(owner, project, 20)
    assert "as many people" in str(boss.plan(target, 400, labels=2, people=["labeller@acme.example"]))
    boss.plan(target, labels=2, overlap=25, people=["labeller@acme.example", "reviewer@acme.example"])
    assert boss.next() is None
    assert len(ann.label_all()) == 20
    assert 4 <= len(bob.label_all()) <= 6


def test_skipped_rows_go_to_others_or_come_back(owner, project, boss, ann, bob):
    target = unlabelled_set(owner, project, 3)
    boss.plan(target, labels=1)
    second = ann.send("tasks", ann.next()["id"], "skip")["next"]
    ann.send("tasks", second["id"], "give-up")
    assert ann.label_all() == [2]
    (waiting,) = ann.client.get("/api/v1/teams/acme/queue/").json()["results"]
    assert (waiting["rows"], waiting["skipped"]) == (0, 1)
    ann.send("sets", target.slug, "my-tasks", "take-up", status=204, skipped=True)
    assert (ann.label_all(), bob.label_all()) == ([0], [1])


def test_one_items_rubrics_come_together(owner, project, ann):
    unlabelled_set(owner, project, 2, "One")
    unlabelled_set(owner, project, 2, "Two")
    assert ann.label_all() == [0, 0, 1, 1]


def test_an_item_in_two_sets_of_one_rubric_is_labelled_once(owner, project, ann):
    one = unlabelled_set(owner, project, 2, "One")
    two = unlabelled_set(owner, project, 3, "Two", one.rubric)
    assert ann.label_all() == [0, 1, 2]
    assert list(two.entries.values_list("votes", flat=True)) == [1, 1, 1]


def test_tasks_follow_imports_corrections_and_new_wording(owner, project, boss, ann):
    target = unlabelled_set(owner, project, 1)
    boss.plan(target, labels=1)
    assert ann.label_all() == [0]
    import_rows(owner, target, rows_of((1, None, None), (1, "pass", None), start=1))
    import_rows(owner, target, rows_of((1, "pass", None), start=3), blind="no")
    assert ann.label_all() == [1, 3]
    import_rows(owner, target, rows_of((1, None, None), answer="Corrected"), supersede=True)
    assert ann.label_all() == [0]
    revise_rubric(owner, target.rubric, Scale.parse("pass-fail"), Wording("Reworded."), "Clearer")
    boss.send("sets", target.slug, "carry-over")
    assert ann.next() is None
    revise_rubric(owner, target.rubric, Scale.parse("1-5"), Wording("Graded."), "New scale")
    boss.send("sets", target.slug, "relabel")
    assert ann.label_all(lambda row: "4") == [0, 1, 2, 3]


def test_a_label_that_is_not_blind_leaves_the_row_open(owner, project, reviewer, boss, ann, bob):
    target = unlabelled_set(owner, project, 1)
    boss.plan(target, labels=1)
    save_label(reviewer, target.entries.get(), Answer("fail", "Flagged."), Blind.NO)
    assert (bob.next(), ann.label_all()) == (None, [0])


def test_asking_for_one_more_label_reaches_past_names_and_adjudications(owner, project, boss, ann, bob):
    target = unlabelled_set(owner, project, 2)
    boss.plan(target, labels=1, people=["labeller@acme.example"])
    ann.label_all()
    boss.rule(target, 1, value="fail")
    for _ in range(2):
        boss.send("sets", target.slug, "labelling", "ask", rows=[target.entries.latest("id").pk])
    import_rows(owner, target, rows_of((1, "pass", None), start=2))
    assert (ann.next(), bob.label_all(), boss.next()) == (None, [1], None)


def test_the_importer_may_label_anyway(owner, project, boss, labeller):
    target = make_set(owner, make_rubric(owner, project))
    import_rows(owner, target, rows_of((2, None, "pass")))
    assert boss.next() is None
    assert boss.client.get("/api/v1/teams/acme/queue/").json()["results"][0]["seen"] == 2
    boss.send("sets", target.slug, "my-tasks", "take-up", status=204, seen=True)
    assert boss.label_all() == [0, 1]
    assert set(Label.objects.values_list("blind", flat=True)) == {"no"}


def test_saving_takes_few_queries_and_counts_nothing(owner, project, ann):
    unlabelled_set(owner, project, 30)
    task = ann.label(ann.next())
    with CaptureQueriesContext(connection) as queries:
        ann.label(task)
    statements = [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]
    assert len(statements) <= 33
    assert not any("COUNT(" in sql for sql in statements)


def test_the_queue_takes_the_same_queries_for_any_number_of_sets(owner, project, labeller, page, boss, ann):
    browser, counts = page(labeller), []
    reads = [
        lambda: browser.get("/queue/"),
        lambda: browser.get(project.url("label")),
        lambda: ann.client.get("/api/v1/teams/acme/queue/"),
        lambda: ann.get("tasks"),
        ann.next,
    ]
    for names in ("A", "BCD"):
        for name in names:
            unlabelled_set(owner, project, 2, name, answer=name, id=None)
        ann.send("tasks", ann.label(ann.next())["id"], "skip")
        ann.label_all()
        counts.append([])
        for read in reads:
            # An event that bears on no set must not send each one to the history.
            create_project(owner, f"Other {len(counts)} {len(counts[-1])}")
            with CaptureQueriesContext(connection) as queries:
                read()
            counts[-1].append(len(queries))
    assert counts[0] == counts[1]
    assert [each["skipped"] for each in reads[2]().json()["results"]] == [1, 1]


def test_the_queue_counts_each_set_by_its_own_wording_plan_and_sightings(owner, project, labeller, boss, ann):
    def waiting(rater):
        found = rater.client.get("/api/v1/teams/acme/queue/").json()["results"]
        return {each["set"]: (each["rows"], each["seen"]) for each in found}

    carried, afresh = (unlabelled_set(owner, project, 3, name) for name in ("Carried", "Afresh"))
    for target, step in ((carried, "carry-over"), (afresh, "relabel")):
        ann.send("tasks", ann.next(set=target.slug)["id"], "label", value="pass")
        boss.rows(target, labels="true")
        revise_rubric(owner, target.rubric, Scale.parse("pass-fail"), Wording("Reworded."), "Clearer")
        boss.send("sets", target.slug, step)
    boss.plan(unlabelled_set(owner, project, 4, "Named"), labels=1, people=[labeller.user.email])
    assert waiting(ann) == {"carried": (2, 0), "afresh": (3, 0), "named": (4, 0)}
    assert waiting(boss) == {"carried": (2, 1), "afresh": (2, 1)}


def test_a_row_with_no_text_is_handed_to_nobody(transactional_db, owner, project, boss, ann):
    target = unlabelled_set(owner, project, 2)
    import_rows(owner, target, [{"id": "bare", "label": "pass"}])
    assert number(ann.next()) == 0
    erased = target.entries.earliest("id").pk
    boss.send("erasures", status=201, row=erased, reason="Asked")
    assert ann.label_all() == [1]
    assert boss.get("sets", target.slug, "labelling", "plan")["open_rows"] == 1
    assert boss.send("sets", target.slug, "labelling", "ask", rows=[erased])["open_rows"] == 1
