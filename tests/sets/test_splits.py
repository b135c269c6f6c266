from collections import Counter

from tests.making import import_rows, make_rubric, make_set, rows_of
from tests.queue.rater import unlabelled_set


def held_out(target):
    return set(target.entries.filter(split="held-out").values_list("item__key", flat=True))


def draw(boss, target, status=200, **given):
    return boss.send(
        "sets", target.slug, "rows", "draw", status=status, **{"split": "held-out", "share": 50, "seed": 7} | given
    )


def move(boss, target, key, split, status=200):
    rows = [target.entries.get(item__key=key).pk]
    return boss.send("sets", target.slug, "rows", "move", status=status, rows=rows, split=split)


def test_a_draw_is_seeded_and_stratified(owner, project, boss):
    drawn = []
    for name, seed in (("One", 7), ("Two", 7), ("Three", 8)):
        target = make_set(owner, make_rubric(owner, project, name), name)
        groups = (16, "pass", None), (4, "fail", None)
        import_rows(owner, target, rows_of(*groups, topic="x") + rows_of(*groups, start=20, topic="y"))
        assert draw(boss, target, seed=seed, share=25, by_slice="topic") == {"moved": 10}
        strata = Counter(target.entries.filter(split="held-out").values_list("reference", "slices_json"))
        assert sorted(strata.values()) == [1, 1, 4, 4]
        drawn.append(held_out(target))
    assert drawn[0] == drawn[1] != drawn[2]


def test_a_group_and_its_copies_move_together(owner, project, boss):
    target = unlabelled_set(owner, project, 2, group="talk")
    copy = make_set(owner, target.rubric, "Copy")
    import_rows(owner, copy, [rows_of((2, None, None))[1] | {"id": "twin"}, *rows_of((1, None, None), start=5)])
    assert move(boss, target, "r0", "held-out") == {"moved": 3}
    assert (held_out(target), held_out(copy)) == ({"r0", "r1"}, {"twin"})
    assert "withheld" in str(move(boss, target, "r0", "development", 400))


def test_a_long_chain_of_groups_and_copies_moves_whole(owner, project, boss):
    target = unlabelled_set(owner, project, 1)
    import_rows(
        owner, target, [{"id": f"c{n}", "answer": f"Text {n // 2}", "group": f"g{(n + 1) // 2}"} for n in range(12)]
    )
    assert move(boss, target, "c0", "held-out") == {"moved": 12}


def test_development_data_stays_so_in_any_set(owner, project, boss):
    target = unlabelled_set(owner, project, 2)
    boss.send("sets", target.slug, "versions", status=201)
    copy = unlabelled_set(owner, project, 4, "Copy", target.rubric)
    import_rows(owner, copy, rows_of((1, None, "pass"), start=2))
    for key, split in (("r0", "held-out"), ("r0", "diagnostic"), ("r2", "audit")):
        assert "tuned on them" in str(move(boss, copy, key, split, 400))
    draw(boss, copy, share=99)
    assert held_out(copy) == {"r3"}
    assert "Add fresh rows" in str(draw(boss, copy, 400))
