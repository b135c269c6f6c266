import pytest

from labelling.labels.models import Label
from labelling.tables.mapping import Mapping
from registry.history.models import Event
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric, revise_rubric
from registry.rubrics.wording import Criterion, Wording
from tests.making import import_rows, make_rubric, make_set, rows_of
from tests.queue.rater import unlabelled_set


@pytest.mark.parametrize(
    ("answer", "field"),
    [
        ({"value": "maybe"}, "value"),
        ({"value": "fail", "note": " "}, "note"),
        ({"value": "pass", "note": "x" * 2001}, "note"),
        ({"value": "pass", "failed": ["tone"]}, "failed"),
    ],
)
def test_a_bad_answer_names_its_field_and_keeps_the_task(owner, project, ann, answer, field):
    unlabelled_set(owner, project, 1)
    task = ann.next()
    assert list(ann.send("tasks", task["id"], "label", status=400, **answer)) == [field]
    assert ann.next()["id"] == task["id"]


def test_a_correction_counts_once_and_a_resend_is_saved_once(owner, project, boss, ann):
    rubric = create_rubric(owner, project, "R", Scale.parse("pass-fail"), Wording("", (Criterion("true", "True?"),)))
    target = unlabelled_set(owner, project, 1, rubric=rubric.rubric)
    task = ann.next()
    for _ in range(2):
        ann.label(task)
    for _ in range(2):
        ann.label(task, "fail", failed=["true"], borderline=True)
    assert list(Label.objects.order_by("id").values_list("value", flat=True)) == ["pass", "fail"]
    (row,) = boss.rows(target, labels="true")
    assert [(each["value"], each["failed"], each["borderline"]) for each in row["labels"]] == [("fail", ["true"], True)]
    assert ann.get("tasks", task["id"])["answer"]["note"] == "It is wrong."
    assert not Event.objects.filter(kind="label.saved", body__contains="fail").exists()


def test_a_pair_is_shuffled_per_rater_and_mapped_back(owner, project, boss, ann, bob):
    target = make_set(owner, make_rubric(owner, project, scale="pairwise"))
    rows = [{"q": f"Q{n}", "answer_a": "good", "answer_b": "poor", "model_a": "Secret"} for n in range(24)]
    import_rows(owner, target, rows, Mapping(fields=tuple(rows[0])))
    orders = []
    for rater in (ann, bob):
        orders.append(order := [])
        task = rater.next()
        while task:
            assert list(task["content"]) == ["q"]
            order.append("AB"[task["pair"].index("good")])
            task = rater.label(task, order[-1])
    assert set(orders[0]) == {"A", "B"} and orders[0] != orders[1]
    assert set(Label.objects.values_list("value", flat=True)) == {"A"}
    assert [task["answer"]["value"] for task in ann.get("tasks")["results"]] == orders[0][::-1]


def test_the_page_keeps_what_was_typed_and_survives_bad_input(owner, project, labeller, page):
    unlabelled_set(owner, project, 1)
    browser, address = page(labeller), project.url("label")
    task = browser.get(address).context["task"]
    assert "Typed &lt;b&gt;" in browser.post(address, {"task": task.pk, "note": "Typed <b>"}).text
    assert browser.post(address, {"task": "x", "value": "pass"}).status_code == 404
    assert "Nothing more" in browser.post(address, {"task": task.pk, "value": "unclear", "note": "a\0b"}).text
    assert Label.objects.get().note == "a\0b"
    assert browser.get("/").url == "/queue/"


@pytest.fixture
def disputed(owner, project, ann, bob):
    target = unlabelled_set(owner, project, 3, split="held-out")
    ann.label_all()
    bob.label_all(lambda row: "fail" if row else "pass")
    return target


def test_adjudication_needs_a_reason_and_keeps_the_labels(disputed, boss):
    assert [row["key"] for row in boss.get("sets", disputed.slug, "disputes")["results"]] == ["r1", "r2"]
    assert "reason" in boss.rule(disputed, 1, 400, value="fail", reason=" ")
    assert "value" in boss.rule(disputed, 1, 400, value="unclear")
    assert "withheld" in str(boss.rule(disputed, 0, 400, value="fail"))
    boss.rule(disputed, 1, value="fail")
    boss.rule(disputed, 2, kind="taste")
    states = list(disputed.entries.order_by("id").values_list("state", "reference", "votes"))
    assert states == [("agreed", "pass", 2), ("adjudicated", "fail", 2), ("set-aside", "", 2)]


def test_a_row_that_is_sent_back_waits_for_newer_wording(owner, disputed, boss, ann, bob):
    boss.rule(disputed, 1, kind="relabel")
    assert ann.next() is None
    revise_rubric(owner, disputed.rubric, Scale.parse("pass-fail"), Wording("Sharper."), "Why")
    boss.send("sets", disputed.slug, "carry-over")
    boss.rule(disputed, 2, kind="relabel")
    assert ann.next()["rubric_version"] == 2
    assert sorted(ann.label_all()) == sorted(bob.label_all()) == [1, 2]
    assert Label.objects.filter(blind="yes").count() == 10
    assert set(disputed.entries.values_list("state", flat=True)) == {"agreed"}


def test_a_decision_after_seeing_the_verdict_says_so(owner, disputed, boss):
    import_rows(owner, disputed, rows_of((1, None, "fail"), start=1))
    assert boss.rule(disputed, 1, value="fail")["kind"] == "corrected"
    assert boss.rule(disputed, 2, value="fail")["kind"] == "decided"


def test_nobody_rules_on_labels_that_changed_meanwhile(owner, project, page, ann, bob):
    target = unlabelled_set(owner, project, 1)
    ann.label_all()
    browser, address = page(owner), project.url("adjudicate", target.slug, target.entries.get().pk)
    seen = browser.get(address).context["seen"]
    bob.label_all()
    text = browser.post(address, {"seen": seen, "decision": "decided:fail", "reason": "My reason"}).text
    assert "while you were reading" in text and "My reason" in text
