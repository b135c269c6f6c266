"""A judge's settings for production, and the rows that may be counted."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, QuerySet
from django.utils import timezone

from calibration.decisions.models import Decision
from calibration.decisions.standing import standing
from calibration.production.models import WAITING, ProductionRow, Stream
from registry.errors import Refused
from registry.history.chain import record
from registry.judges.models import Judge, JudgeVersion
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

LIMITS = {"keep_days": (1, 3650), "deadline_days": (1, 90), "audit_every_days": (1, 366), "audit_size": (10, 1000)}
CAPS = (0.01, 100_000)
SETTINGS = (*LIMITS, "audit_unattended", "daily_cap")


def stream_of(judge: Judge) -> Stream:
    return Stream.objects.filter(judge=judge).first() or Stream(judge=judge)


def configure(actor: Membership, judge: Judge, **settings: Any) -> Stream:
    require(actor, Can.EDIT, judge.project)
    for name, (least, most) in (*LIMITS.items(), ("daily_cap", CAPS)):
        if settings.get(name) is not None and not least <= settings[name] <= most:
            raise Refused(f"Give a number from {least} to {most:,}.", name)
    with record(actor, "production.configured") as change:
        stream = stream_of(judge)
        if (every := settings.get("audit_every_days", stream.audit_every_days)) != stream.audit_every_days:
            stream.next_audit = timezone.now() + timedelta(days=every) if every else None
        for name, value in settings.items():
            setattr(stream, name, value)
        # The scheduler and the workers write the other columns.
        stream.save(update_fields=[*settings, "next_audit"] if stream.pk else None)
        change.about(judge, **settings)
    return stream


def expiry_line(judge: Judge) -> datetime:
    """A longer keeping period doesn't move it back over rows that are gone."""
    stream = stream_of(judge)
    line = timezone.now() - timedelta(days=stream.keep_days)
    return max(line, stream.expired_before or line)


def population(version: JudgeVersion) -> QuerySet[ProductionRow]:
    """The rows that stand for production. Of older ones only the flagged and sampled are left, so none counts."""
    rows = version.production_rows.filter(elsewhere=False, received__gte=expiry_line(version.judge))
    return rows.exclude(outcome=WAITING).exclude(fingerprint="")


def by_verdict(rows: QuerySet[ProductionRow]) -> dict[str, int]:
    return dict(rows.order_by().values_list("value").annotate(Count("id")))


def approval_of(version: JudgeVersion, use: str = "") -> Decision | None:
    """The last approval or override, even a stale one, unless it was revoked or rejected since."""
    found = standing(version, use)
    if not (found.decision and found.decision.kind in Decision.GRANTS):
        return None
    # Through the decision, the record would come with all its figures.
    found.decision.record = found.record
    return found.decision
