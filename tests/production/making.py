"""An approved external judge, and production rows for it."""

from types import SimpleNamespace

from django.db import connection

from calibration.decisions.services import grant
from labelling.queue.answers import Answer
from labelling.queue.claiming import next_task
from labelling.queue.services import answer_task
from tests.making import api_path, import_rows, make_judge, make_record, make_rubric, make_set, rows_of

ADDRESS = "ada@home.example"


def approved_judge(owner, project, **choices):
    rubric = make_rubric(owner, project)
    target, version = make_set(owner, rubric), make_judge(owner, rubric)
    groups = (27, "pass", "pass"), (3, "pass", "fail"), (27, "fail", "fail"), (3, "fail", "pass")
    import_rows(owner, target, rows_of(*groups, topic="billing"), **choices)
    record = make_record(owner, version, target, preset="triage")
    grant(owner, record, "approve")
    path = api_path(project, "judges", "grader", "production")
    paths = {name: f"{path}{name}/" for name in ("rows", "flags", "audits", "drift", "settings")}
    return SimpleNamespace(
        judge=version.judge, version=version, set=target, record=record, rate=f"{path}pass-rate/", **paths
    )


def sent(count=1, verdict="pass", start=0, answer="Good", **more):
    """People pass the rows whose answer starts with "Good"."""
    return [
        {"id": f"p{n}", "item": {"question": f"Live question {n}", "answer": f"{answer} reply {n}"}, "verdict": verdict}
        | more
        for n in range(start, start + count)
    ]


def label_all(member, target):
    """Returns how many the queue handed out."""
    task, count = next_task(member, target.project, target), 0
    while task:
        value = "pass" if task.item.private["answer"].startswith("Good") else "fail"
        task, count = answer_task(member, target.project, task.pk, Answer(value, "So it reads."), target), count + 1
    return count


def tables_holding(text):
    with connection.cursor() as cursor:
        names = connection.introspection.table_names()
        return [
            name for name in names if (cursor.execute(f'SELECT * FROM "{name}"'), text in str(cursor.fetchall()))[1]
        ]
