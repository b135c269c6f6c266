"""What is done for each judge by the clock: expiry, scheduled audits, calibrating labelled ones, and drift."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from calibration.production.audits import services as audits
from calibration.production.erasing import empty
from calibration.production.models import Audit, Flag, ProductionRow, Sighting, Stream
from calibration.production.rows.judging import resume_judging
from calibration.production.streams import approval_of, expiry_line
from calibration.production.trends.drifting import start_check
from registry.errors import Refused
from registry.history.chain import lock_team
from registry.judges.models import Judge, JudgeVersion
from registry.notices.services import tell_owners
from registry.teams.models import Membership
from registry.teams.roles import Can, Role
from registry.teams.services import people_in

LOOK_EVERY, DRIFT_EVERY, SWEEP_EVERY = timedelta(minutes=1), timedelta(days=1), timedelta(days=1)
_STREAMS_AT_ONCE, _EXPIRED_AT_ONCE = 10, 2000


def look_after_streams() -> None:
    now = timezone.now()
    due = Stream.objects.filter(next_look__lte=now)
    for stream in due.select_related("judge__project__team").order_by("next_look")[:_STREAMS_AT_ONCE]:
        # Claimed first, so that one that fails can't starve the others.
        if due.filter(pk=stream.pk).update(next_look=now + LOOK_EVERY):
            _look(stream)


def _look(stream: Stream) -> None:
    judge, now, stored = stream.judge, timezone.now(), Stream.objects.filter(pk=stream.pk)
    if _expire(judge) >= _EXPIRED_AT_ONCE:
        stored.update(next_look=now)
    elif stream.next_sweep <= now:
        stored.update(next_sweep=now + SWEEP_EVERY)
        _sweep_sightings(judge)
    if judge.archived or judge.project.archived:
        return
    owner = people_in(judge.project.team).filter(role=Role.OWNER).earliest("id")
    live = judge.versions.get(number=judge.live)
    if stored.filter(spent_on__lt=now.date()).update(spent_on=None):
        # Rows may have waited for a new day's cap.
        with suppress(Refused):
            resume_judging(owner, judge)
    for audit in (waiting := judge.audits.filter(state=Audit.State.LABELLING)):
        # Someone may have calibrated it by hand meanwhile.
        if (
            audit.set
            and audits.is_labelled(audit.set)
            and waiting.filter(pk=audit.pk).update(state=Audit.State.LABELLED)
        ):
            with _telling(judge, f"{audit} of {judge} is labelled, but could not be calibrated."):
                audits.calibrate(audit.drawn_by if audit.drawn_by.can(Can.EDIT) else owner, audit)
    if stream.audit_every_days and stream.next_audit and stream.next_audit <= now:
        stored.update(next_audit=now + timedelta(days=stream.audit_every_days))
        with _telling(judge, f"The scheduled audit of {judge} could not be drawn."):
            _draw(owner, live, stream, stream.audit_every_days)
    if stream.next_drift_check <= now and approval_of(live):
        stored.update(next_drift_check=now + DRIFT_EVERY)
        start_check(owner, live)


def _expire(judge: Judge) -> int:
    """Delete old rows. Those of flags that came to nothing lose only their text, so that the flag's fate stays."""
    old = ProductionRow.objects.filter(judge=judge, received__lt=(line := expiry_line(judge)), kept=False)
    lapsed = Q(state__in=[Flag.State.DISMISSED, Flag.State.MERGED], settled__lt=line)
    lapsed &= ~Q(merged_into__state=Flag.State.OPEN)
    spent = ProductionRow.objects.filter(pk__in=judge.flags.filter(lapsed).values("row"), draw=None)
    spent = spent.exclude(content="").exclude(pk__in=judge.flags.exclude(lapsed).values("row"))
    to_delete = list(old.values_list("pk", flat=True)[:_EXPIRED_AT_ONCE])
    # This reads every flag, so it waits until a backlog is cleared.
    to_empty = list(spent.values_list("pk", flat=True)[: _EXPIRED_AT_ONCE - len(to_delete)])
    if not (to_delete or to_empty):
        return 0
    with transaction.atomic():
        lock_team(judge.project.team)
        Stream.objects.filter(judge=judge).update(expired_before=line)
        old.filter(pk__in=to_delete).only("pk").delete()
        empty(spent.filter(pk__in=to_empty))
    return len(to_delete) + len(to_empty)


def _sweep_sightings(judge: Judge) -> None:
    """Forget who saw texts that no row holds any more. This reads every row, so it isn't done at each expiry."""
    sightings = Sighting.objects.filter(rubric=judge.rubric_id)
    if not sightings.exists():
        return
    held = ProductionRow.objects.filter(judge__rubric=judge.rubric_id).values("fingerprint")
    with transaction.atomic():
        lock_team(judge.project.team)
        sightings.filter(fingerprint__in=sightings.values("fingerprint").difference(held)).delete()


def _draw(actor: Membership, version: JudgeVersion, stream: Stream, days: int) -> None:
    audit = audits.draw(actor, version, stream.audit_size, days)
    if stream.audit_unattended:
        audits.release(actor, audit, mask=True)
    news = f"{audit} of {version.judge} is drawn: {audit.get_state_display().lower()}."
    tell_owners(version.judge.project, "audit.drawn", news, audit.get_absolute_url())


@contextmanager
def _telling(judge: Judge, failure: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        tell_owners(judge.project, "audit.failed", f"{failure} {refusal}", judge.project.url("monitor", judge.slug))
