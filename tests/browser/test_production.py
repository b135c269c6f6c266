from datetime import timedelta

from django.utils import timezone

from calibration.production.models import Audit, Flag
from calibration.production.rows.receiving import receive
from labelling.queue.planning import plan_labelling
from tests.production.making import approved_judge, label_all, sent

ROWS = """id,question,answer,verdict,reasoning,slice: topic
a,Where is my refund?,Write to ada@home.example.,pass,It offers a contact.,legal
b,Can I cancel?,Good news: yes.,pass,It answers.,legal
"""


def test_a_flag_becomes_a_row_that_the_judge_is_measured_on(new_visitor, owner, reviewer, labeller, project):
    live = approved_judge(owner, project)
    plan_labelling(owner, live.set, labels=1)
    editor, flagger, rater = new_visitor(), new_visitor(), new_visitor()
    for visitor, member in ((editor, owner), (flagger, reviewer), (rater, labeller)):
        visitor.sign_in(member)
    editor.visit(project.url("production"))
    editor.press("Send verdicts")
    editor.page.get_by_label("File").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": ROWS.encode()})
    editor.press("Import")
    editor.sees("Stored 2 rows")
    editor.look("production-send")

    flagger.visit(project.url("review-production", "grader"))
    flagger.sees("2 left in the queue")
    flagger.look("production-review")
    flagger.page.keyboard.press("f")
    flagger.page.keyboard.type("It gives no status.\n")
    flagger.sees("1 left in the queue")
    flagger.page.wait_for_load_state()
    flagger.page.keyboard.press("a")
    flagger.sees("Nothing waits for you")

    flag = Flag.objects.get()
    editor.visit(project.url("flags", "grader"))
    editor.look("production-flags")
    editor.press(str(flag))
    assert editor.page.locator("mark").inner_text() == "ada@home.example"
    editor.look("production-flag")
    editor.fill({"answer": "Write to our colleague."})
    editor.press("Accept")
    editor.sees("1 row still waits for a blind label")

    rater.visit(project.url("label"))
    rater.sees("Write to our colleague.")
    rater.page.keyboard.press("f")
    with rater.page.expect_response(lambda response: response.request.method == "POST"):
        rater.page.keyboard.type("No status.\n")
    flag.refresh_from_db()
    assert list(flag.entry.item.labels.order_by("id").values_list("blind", flat=True)) == ["no", "yes"]

    editor.press("Freeze and recalibrate")
    editor.sees("Answers v2")
    editor.visit(project.url("mistakes", "grader"))
    editor.sees("7 still wrong")
    editor.look("production-mistakes")
    editor.press(str(flag))
    editor.sees("Accepted into Answers")
    flagger.visit(project.url("flags", "grader"))
    flagger.sees("Accepted")


def test_drift_leads_to_an_audit_and_the_true_rate(visitor, owner, labeller, project):
    live = approved_judge(owner, project)
    for day in range(1, 6):
        time = (timezone.now() - timedelta(days=day)).isoformat()
        receive(
            owner, live.judge, [*sent(20, start=100 * day, time=time), *sent(day, "fail", 10 * day, "Bad", time=time)]
        )
    receive(owner, live.judge, sent(100, start=1000, answer="Ruf +49 30 1234 5678 an,"))
    visitor.sign_in(owner)
    visitor.visit(project.url("monitor", "grader"))
    visitor.press("Check now")
    visitor.sees("Production has drifted")
    visitor.press("Draw an audit sample")
    visitor.fill({"Rows to draw": "20"})
    visitor.press("Draw the sample")
    visitor.sees("may hold private data")
    visitor.look("production-audit-drawn")
    visitor.press("Send to be labelled")
    label_all(labeller, Audit.objects.get().set)
    visitor.page.reload()
    visitor.sees("People would pass about")
    visitor.look("production-audit")
    for name in ("monitor", "production-rows"):
        visitor.visit(project.url(name, "grader"))
        visitor.look(name)
