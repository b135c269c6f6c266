"""Writing checked rows, and counting their verdicts, with the team locked."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import orjson
from django.db.models import F
from django.utils import timezone

from calibration.production.models import DayCount, ProductionRow
from calibration.production.rows.checking import Sent
from calibration.runs.models import answer_columns
from registry.errors import Refused
from registry.history import bulk
from registry.history.canonical import canonical
from registry.history.chain import lock_team
from registry.judges.models import JudgeVersion
from registry.teams.models import Membership

GONE = "This row's text was erased, or has expired."


def lock_text(actor: Membership, row: ProductionRow) -> None:
    """An erasure or the expiry may have come since the row was read, and what is written next would outlive it."""
    lock_team(actor.team)
    if not ProductionRow.objects.filter(pk=row.pk).exclude(content="").exists():
        raise Refused(GONE)


def insert_rows(version: JudgeVersion, rows: list[Sent], **more: Any) -> None:
    answers = answer_columns([row.answer for row in rows])
    del answers["score"]
    bulk.insert_columns(
        ProductionRow,
        judge_id=version.judge_id,
        version_id=version.pk,
        received=bulk.moment(timezone.now()),
        at=[bulk.moment(row.at) for row in rows],
        content=[orjson.dumps(row.fields).decode() for row in rows],
        slices_json=[canonical(row.slices) if row.slices else "" for row in rows],
        reasoning_json=[row.reasoning and canonical(row.reasoning) for row in rows],
        **{
            name: [getattr(row, name) for row in rows] for name in ("key", "as_sent", "fingerprint", "trace_id", "link")
        },
        **answers,
        **more,
    )


def count_verdicts(version: JudgeVersion, verdicts: Iterable[tuple[datetime, str]]) -> None:
    for (day, value), count in Counter((at.date(), value) for at, value in verdicts).items():
        if not version.day_counts.filter(day=day, value=value).update(count=F("count") + count):
            DayCount.objects.create(version=version, day=day, value=value, count=count)
