from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Criterion, Wording
from tests.making import import_rows, make_rubric, make_set, rows_of


def concerns(boss, target):
    report = boss.get("sets", target.slug, "health", "report")
    return {each["check"]: f"{each['finding']} {each['advice']}" for each in report["advice"] if not each["fine"]}


def test_a_weak_set_is_told_what_to_add(owner, project, boss, ann):
    wording = Wording("", (Criterion("true", "Is it true?"), Criterion("kind", "Is it kind?")))
    target = make_set(owner, create_rubric(owner, project, "R", Scale.parse("pass-fail"), wording).rubric)
    boss.plan(target, labels=1)
    rows = rows_of((18, "pass", None), topic="tax") + rows_of((2, None, None), start=18, topic="law")
    import_rows(owner, target, rows, sampled="generated")
    ann.label_all(lambda row: {"value": "fail", "failed": ["true"], "borderline": row == 18})
    found = concerns(boss, target)
    assert list(found) == ["balance", "difficulty", "criteria", "slices", "generated"]
    assert "“pass” agrees on 90%" in found["balance"]
    assert "Add 9 clear “fail”, 9 borderline" in found["difficulty"]
    assert "Is it kind?" in found["criteria"] and "Is it true?" not in found["criteria"]
    assert "law (2)" in found["slices"]


def test_a_sound_set_has_no_concerns(owner, project, boss):
    target = make_set(owner, make_rubric(owner, project))
    import_rows(owner, target, rows_of((20, "pass", None), (10, "fail", None)))
    import_rows(owner, target, rows_of((10, "fail", None)), rater="Bea")
    assert concerns(boss, target) == {}
    address = ("sets", target.slug, "health", "hard-cases")
    assert boss.send(*address, method="put", included=["short", "refusals"])["included"] == ["refusals", "short"]
    boss.send(*address, method="put", status=400, included=["other"])


def test_near_duplicates_are_found_and_sealed_ones_stay_hidden(owner, project, boss):
    parcel = "Your parcel left our warehouse on Monday morning and should reach you within three working days"
    refund = "We have paid the whole amount back to the card that you used when you first placed this order"
    answers = [parcel, refund, "Please restart the router and wait for the green light.", f"{parcel}!", f"{refund}."]
    rows = [{"id": f"r{n}", "answer": text, "split": "held-out" if n == 4 else ""} for n, text in enumerate(answers)]
    import_rows(owner, target := make_set(owner, make_rubric(owner, project)), rows)
    (pair,) = boss.send("sets", target.slug, "health", "duplicates")["duplicates"]
    assert set(target.entries.filter(pk__in=pair["rows"]).values_list("item__key", flat=True)) == {"r0", "r3"}
    assert "2, 1 of them in another split" in concerns(boss, target)["duplicates"]
