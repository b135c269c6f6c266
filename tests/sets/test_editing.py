from labelling.items.models import Item
from tests.making import import_rows, rows_of
from tests.queue.rater import unlabelled_set


def test_adding_by_hand(owner, project, boss, ann):
    target = unlabelled_set(owner, project, 1, group="talk", split="held-out")

    def add(status=201, **item):
        return boss.send("sets", target.slug, "rows", status=status, **{"content": {"question": "Question 9"}} | item)

    assert "some text" in str(add(400, content={"question": " "}))
    assert "key" in add(400, key="r0")
    assert "held-out split already" in str(add(400, group="talk", split="development"))
    assert add(slices={"topic": "tax"})["split"] == "development"
    assert "already" in str(add(400))
    assert len(boss.rows(target, slice="topic=tax", sampled="hand-picked")) == 1
    assert ann.label_all() == [0, 9]


def test_a_correction_supersedes_under_every_rubric(owner, project, boss, ann):
    target, other = unlabelled_set(owner, project, 1), unlabelled_set(owner, project, 1, "Other")
    ann.label_all()
    address = ("sets", target.slug, "rows", target.entries.get().pk)
    boss.send(*address, method="patch", content={"answer": "Better"})
    assert "Nothing has changed" in str(boss.send(*address, method="patch", status=400, content={"answer": "Better"}))
    (row,) = boss.rows(other)
    assert (row["content"], row["state"]) == ({"question": "Question 0", "answer": "Better"}, "unlabelled")
    assert (Item.objects.count(), ann.label_all()) == (2, [0, 0])


def test_a_conversation_is_corrected_turn_by_turn(owner, project, page):
    turns = [{"role": "user", "content": "Hi\r\nthere"}, {"role": "assistant", "content": "Helo"}]
    target = unlabelled_set(owner, project, 1, answer=turns)
    typed = {"text-0": "Question 0", "text-1": "Hi\r\nthere", "text-2": "Hello"}
    assert page(owner).post(project.url("correct-row", target.slug, target.entries.get().pk), typed).status_code == 302
    assert target.entries.get().item.private["answer"] == [turns[0], {"role": "assistant", "content": "Hello"}]


def test_comparing_two_versions(owner, project, boss, page):
    target = unlabelled_set(owner, project, 4)
    boss.send("sets", target.slug, "versions", status=201)
    import_rows(owner, target, rows_of((1, "pass", None)) + rows_of((1, None, None), start=4))
    import_rows(owner, target, rows_of((1, None, None), start=1, answer="New"), supersede=True)
    import_rows(owner, target, rows_of((1, None, None), start=2, topic="tax"))
    boss.send("sets", target.slug, "versions", status=201)

    def changed(**query):
        return boss.get("sets", target.slug, "versions", 2, "since", 1, **query)["results"]

    assert [row["key"] for row in changed()] == ["r0", "r1", "r2", "r4"]
    assert changed(change="added")[0]["earlier"] is None
    assert [row["earlier"]["content"]["answer"] for row in changed(change="corrected")] == ["Answer 1"]
    counts = page(owner).get(project.url("compare-set-versions", target.slug)).context["counts"]
    assert {name: n for name, _, n in counts} == dict.fromkeys(
        ("added", "corrected", "reference", "labels", "details"), 1
    )
    boss.get("sets", target.slug, "versions", 1, "since", 2, status=400)


def test_an_import_counts_and_stores_each_row_whose_slices_it_changes(owner, project, boss):
    target = unlabelled_set(owner, project, 3)
    rows = [*rows_of((2, None, None), topic="tax"), *rows_of((1, None, None), start=2, topic="law", group="talk")]
    assert import_rows(owner, target, rows, dry_run=True).preview["counts"]["updated_entries"] == 3
    import_rows(owner, target, rows)
    stored = [(row["slices"]["topic"], row["group"]) for row in boss.rows(target)]
    assert stored == [("tax", ""), ("tax", ""), ("law", "talk")]
