"""Two weeks of made-up production for the support team's judge, with flags, an audit and drift."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from calibration.production.audits.services import calibrate, draw, release
from calibration.production.flags import inbox
from calibration.production.flags.raising import flag_row
from calibration.production.rows.receiving import receive
from calibration.production.streams import approval_of
from calibration.production.upkeep import look_after_streams
from calibration.site.demo.refund_rows import KINDS, refund_rows
from calibration.site.demo.steps import Members, finish
from labelling.queue.answers import Answer
from labelling.queue.claiming import next_task
from labelling.queue.planning import plan_labelling
from labelling.queue.services import answer_task
from labelling.sets.models import Set
from registry.judges.models import Judge
from registry.rubrics.scales import CANNOT_JUDGE, FAIL, PASS
from registry.teams.models import Membership
from registry.teams.roles import Role
from registry.teams.tokens import SENDER, create_token

_MARK = "(Model-labelled.)"
_DAY = {"paid": 8, "pending": 6, "general": 2, "evasive": 2, "invented": 2}
_LABELS_BY_NOTE = {kind.note: kind.label for kind in KINDS.values()}
_DAYS, _AUDITED, _TODAY = 14, 60, 6
_VOUCHER = "Your voucher for order {order} was paid into your shop wallet. Questions? Call 020 7946 0{end:03}."


def load_production(members: Members) -> None:
    """Call it once version 2 of the judge is approved."""
    editor, reviewer = members[Role.MAINTAINER], members[Role.REVIEWER]
    judge = Judge.objects.get(project__team=editor.team, project__slug="assistant", slug="refund-status")
    version, project = judge.versions.get(number=judge.live), judge.project
    pipeline = create_token(members[Role.OWNER], "Support pipeline", role=SENDER)[0].membership

    made = {day: refund_rows(_DAY, 20_000 + 100 * day) for day in range(_DAYS, 0, -1)}
    receive(pipeline, judge, [_sent(row, day) for day, rows in made.items() for row in rows])
    audit = draw(editor, version, _AUDITED, _DAYS + 1, seed=1)
    notes = {row["record"]: row["note"] for rows in made.values() for row in rows}
    _label(editor, members[Role.LABELLER], release(editor, audit), notes)
    if approval_of(version):
        calibrate(editor, audit)

    today = [_sent(row, 0) for batch in range(_TODAY) for row in refund_rows(_DAY, 30_000 + 100 * batch)]
    for place, row in enumerate(today[::2]):
        row["item"]["answer"] = _VOUCHER.format(order=row["id"].removeprefix("order-"), end=place)
        row |= {"verdict": PASS, "reasoning": "The answer says where this refund stands."}
        row["slices"] = {"channel": "app"} if place < 12 else row["slices"]
    for row in today[:6:2]:
        row["override"] = {"label": FAIL, "why": f"A voucher is no refund ({row['id']}). {_MARK}"}
    today[1]["verdict"], today[3]["verdict"] = CANNOT_JUDGE, None
    receive(pipeline, judge, today)

    stored = [version.production_rows.get(key=row["id"]) for row in today[6:12:2]]
    reasons = ("The record knows of no voucher.", "It gives a phone number, and no status.", "The tone is curt.")
    first, _, last = (flag_row(reviewer, row, FAIL, f"{why} {_MARK}") for row, why in zip(stored, reasons, strict=True))
    inbox.accept(editor, judge, [first.pk], judge.rubric.sets.earliest("id"), mask=True)
    inbox.dismiss(editor, judge, [last.pk], f"The rubric is about the status, not the tone. {_MARK}")
    finish(project)
    # The day's check for drift.
    look_after_streams()
    finish(project)


def _sent(row: dict[str, Any], days_ago: int) -> dict[str, Any]:
    verdict = _LABELS_BY_NOTE[row["note"]]
    return {
        "id": row["id"],
        "item": {name: row[name] for name in ("question", "record", "answer")},
        "slices": {"channel": row["channel"]},
        "verdict": verdict,
        "reasoning": row["note"],
        "confidence": "high",
        "time": (timezone.now() - timedelta(days=days_ago)).isoformat(),
        "trace_id": f"demo-{row['id']}",
    }


def _label(editor: Membership, rater: Membership, target: Set, notes: dict[str, str]) -> None:
    plan_labelling(editor, target, labels=1)
    task = next_task(rater, target.project, target)
    while task:
        note = notes[task.item.private["record"]]
        task = answer_task(rater, target.project, task.pk, Answer(_LABELS_BY_NOTE[note], f"{note} {_MARK}"), target)
