from playwright.sync_api import expect

from calibration.bars.services import bar_from_preset
from labelling.labels.models import Label
from labelling.tables.mapping import Mapping
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Criterion, Wording
from tests.making import import_rows, make_rubric, make_set, rows_of

WORDING = Wording(
    "",
    (
        Criterion("true", "Does it agree with the record?", {"none": "It contradicts it.", "fully": "All of it does."}),
        Criterion("status", "Does it give this refund's status?"),
    ),
)


def tab_to(visitor, words):
    """Reach a link or a button by the Tab key, and press Enter."""
    visitor.page.wait_for_load_state()
    for _ in range(80):
        visitor.page.keyboard.press("Tab")
        if visitor.page.evaluate("document.activeElement.textContent.trim()") == words:
            return visitor.page.keyboard.press("Enter")
    raise AssertionError(f"The keyboard can't reach “{words}”.")


def label_by_keyboard(visitor, rows, fails):
    keyboard = visitor.page.keyboard
    for row in rows:
        visitor.page.locator(".item").get_by_text(f"Question {row}", exact=True).wait_for()
        visitor.page.wait_for_load_state()
        keyboard.type(f"cxfWrong, says {row}.\n" if row in fails else "p\n")


def test_two_label_by_keyboard_a_third_adjudicates_and_the_set_is_frozen(
    owner, project, labeller, reviewer, new_visitor
):
    target = make_set(owner, create_rubric(owner, project, "Refund status", Scale.parse("pass-fail"), WORDING).rubric)
    import_rows(owner, target, rows_of((30, None, None), topic="refunds"))
    bar_from_preset(owner, target.rubric, "release-gate-proven")
    ann, bob, boss = new_visitor(), new_visitor(), new_visitor()
    for visitor, member in ((ann, labeller), (bob, reviewer), (boss, owner)):
        visitor.sign_in(member)
    for visitor in (ann, bob):
        visitor.visit("/")
    ann.sees("30 rows wait for your label")
    ann.look("queue")
    tab_to(bob, "Your queue")
    for visitor in (ann, bob):
        visitor.sees("wait for your label")
        tab_to(visitor, "Start labelling")
        visitor.sees("Question 0")
        visitor.page.wait_for_load_state()

    ann.page.keyboard.type("f\n")
    ann.sees("A fail needs a note")
    ann.look("label")
    ann.page.keyboard.type("A slip.\n")
    ann.sees("Question 1")
    ann.page.keyboard.press("z")
    ann.sees("You have labelled this one")
    expect(ann.page.get_by_label("Why, in one sentence")).to_have_value("A slip.")
    label_by_keyboard(ann, range(30), range(20, 30))
    label_by_keyboard(bob, range(30), range(18, 30))
    for visitor in (ann, bob):
        visitor.sees("You labelled 30 rows")

    boss.visit(target.get_absolute_url())
    boss.sees("Every row has its labels. Labels differ on 2.")
    boss.look("set-labelled")
    boss.press("How far people agree")
    boss.sees("People differ on 2 of 30 rows")
    boss.look("raters")
    boss.press("Adjudicate")
    boss.sees("Wrong, says 18.")
    boss.look("adjudicate")
    boss.page.keyboard.type("fIt gives no status.\n")
    boss.sees("Wrong, says 19.")
    boss.page.wait_for_load_state()
    boss.page.keyboard.type("mEither reading is fair.\n")
    boss.sees("No row is left to adjudicate")
    tab_to(boss, "Freeze the set as it stands")
    boss.sees("30 rows: 11 “fail”, 18 “pass”")
    assert target.versions.get().splits["development"]["blind"] == {"yes": 60}
    assert Label.objects.filter(borderline=True, failed_json='["true"]').count() == 22

    boss.press("Health")
    boss.sees("Labelled fails: 48 more")
    boss.look("health")


def test_a_pair_an_outage_and_the_maintainers_forms(owner, project, visitor):
    target = make_set(owner, make_rubric(owner, project, scale="pairwise"))
    rows = [
        {"question": f"Question {n}", "answer_a": "Paid today.", "answer_b": "Soon.", "model": "Hush"} for n in range(4)
    ]
    import_rows(owner, target, rows, Mapping(fields=tuple(rows[0])))
    visitor.sign_in(owner)
    visitor.visit(target.get_absolute_url())
    visitor.press("Change who labels")
    visitor.page.get_by_label("Acme Owner", exact=True).check()
    visitor.look("plan")
    visitor.press("Save")
    visitor.sees("not counting 4 that wait for your own label")
    visitor.press("Start labelling")
    visitor.look("label-pair")
    assert "Hush" not in visitor.page.content()

    visitor.page.route("**/label/**", lambda route: route.fulfill(body="Sign in"), times=1)
    visitor.page.keyboard.type("tAs good.\n")
    visitor.sees("Not saved")
    visitor.page.keyboard.press("Enter")
    visitor.sees("1 labelled")
    assert Label.objects.get().note == "As good."

    visitor.visit(target.get_absolute_url())
    visitor.press("Give up my tasks")
    visitor.press("Hold out rows")
    visitor.press("Draw the rows")
    visitor.sees("Reveal 2 hidden")
    visitor.press("Freeze the set as it stands")
    visitor.press("Add a row")
    visitor.fill({"question": "Added by hand"})
    visitor.look("new-row")
    visitor.press("Add the row")
    visitor.press("Cancel")
    visitor.press("Browse the rows")
    visitor.page.get_by_role("checkbox").last.check()
    visitor.page.get_by_label("Move the ticked rows to").select_option("Diagnostic")
    visitor.look("rows")
    visitor.press("Move")
    visitor.sees("Rows moved to the diagnostic split")
    visitor.visit(target.get_absolute_url())
    visitor.press("Freeze the set as it stands")
    visitor.press("Compare with an earlier version")
    visitor.press("Added: 1 row")
    visitor.sees("Added by hand")
    visitor.look("compare-versions")
