"""Looking after approvals: a monthly rerun, and a word to the owners when one ends or soon will."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from calibration.decisions.models import Watch
from calibration.decisions.services import RERUN_EVERY
from calibration.decisions.staleness import day, spoken
from calibration.decisions.standing import State, standing
from calibration.records.recalibrating import repeat
from calibration.records.services import job_of
from registry.errors import Refused
from registry.history.chain import lock_team
from registry.judges.models import JudgeVersion
from registry.notices.services import tell_owners
from registry.teams.roles import Role
from registry.teams.services import people_in

LOOK_EVERY = timedelta(minutes=1)
WARNING = timedelta(days=7)
_AT_ONCE = 10


def look_after_approvals() -> None:
    now = timezone.now()
    due = Watch.objects.filter(next_look__lte=now)
    for pk in list(due.order_by("next_look").values_list("pk", flat=True)[:_AT_ONCE]):
        # Claimed first, so that one that fails can't starve the others.
        if due.filter(pk=pk).update(next_look=now + LOOK_EVERY):
            _look(Watch.objects.select_related("decision__judge_version__judge__project__team").get(pk=pk))


def _look(watch: Watch) -> None:
    decision, now = watch.decision, timezone.now()
    version = decision.judge_version
    found = standing(version, decision.use)
    lost = found.state not in (State.TRUSTED, State.OVERRIDDEN)
    ended = found.decision != decision or decision.ends < day(now)
    if ended or lost != watch.lost:
        with transaction.atomic():
            lock_team(version.judge.project.team)
            if lost and not watch.lost:
                _tell(version, "standing.lost", f"{version} is no longer trusted. {found.reasons[0]}")
            # Until it ends it may hold again, as when its reference is approved anew.
            if ended:
                watch.delete()
            else:
                Watch.objects.filter(pk=watch.pk).update(lost=lost)
    if ended or lost or version.judge.archived or version.judge.project.archived:
        return
    with transaction.atomic():
        lock_team(version.judge.project.team)
        if not watch.warned and decision.ends <= day(now + WARNING):
            watch.warned = Watch.objects.filter(pk=watch.pk).update(warned=True) > 0
            ends = spoken(decision.ends)
            _tell(version, "standing.ending", f"The decision on {version} ends on {ends}. Calibrate it again.")
        if watch.rerun and (job := job_of(watch.rerun)) and not job.is_open:
            Watch.objects.filter(pk=watch.pk).update(rerun=None)
            if job.state != job.State.DONE:
                _tell(version, "rerun.failed", f"The monthly rerun of {version} stopped short. Resume it.")
        if watch.next_rerun and watch.next_rerun <= now and decision.record:
            Watch.objects.filter(pk=watch.pk).update(next_rerun=now + RERUN_EVERY)
            members = people_in(version.judge.project.team).filter(role__in=[Role.OWNER, Role.MAINTAINER])
            actor = members.filter(user=decision.event.actor_id).first() or members.earliest("id")
            try:
                Watch.objects.filter(pk=watch.pk).update(rerun=repeat(actor, decision.record.calibration))
            except Refused as refusal:
                _tell(version, "rerun.failed", f"The monthly rerun of {version} could not start. {refusal}")


def _tell(version: JudgeVersion, kind: str, text: str) -> None:
    tell_owners(version.judge.project, kind, text, version.get_absolute_url())
