"""Starting, waiting for, cancelling and sweeping up jobs."""

import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from registry.jobs.models import Job
from registry.teams.access import require
from registry.teams.models import Membership, Project
from registry.teams.roles import Can

TASK = "registry.work"
MOST_LAPSES = 5
PAGE_PATIENCE = 1.5
"""Seconds that a page waits for a job before it shows progress."""


def lease_length() -> timedelta:
    return timedelta(seconds=settings.JOB_LEASE_SECONDS)


def start_job(actor: Membership, kind: str, target: int, project: Project, title: str, **given: Any) -> Job:
    due = timezone.now() + lease_length()
    job = project.jobs.create(actor=actor, kind=kind, target=target, title=title, given=given, due=due)
    send_job(job.pk)
    return job


def send_job(job_id: int) -> None:
    # Robust: where the broker is down the change still stands, and the sweep sends the job later.
    transaction.on_commit(lambda: import_string(settings.JOB_QUEUE).send_task(TASK, [job_id]), robust=True)


def latest_job(kind: str, target: int) -> Job | None:
    return Job.objects.filter(kind=kind, target=target).order_by("id").last()


def cancel_jobs(jobs: QuerySet[Job]) -> None:
    """A worker that holds one of these loses its lease, and so can write nothing more."""
    jobs.filter(state__in=Job.OPEN).update(state=Job.State.CANCELLED, lease="")


def cancel_job(actor: Membership, job: Job) -> None:
    require(actor, Can.EDIT, job.project)
    cancel_jobs(Job.objects.filter(pk=job.pk))
    job.refresh_from_db()


def wait_for(job: Job | None, seconds: float) -> None:
    """Give a quick job the time to end, which spares its user a progress page or a second request."""
    deadline = time.monotonic() + min(seconds, settings.LONGEST_WAIT_SECONDS)
    while job and job.is_open and time.monotonic() < deadline:
        time.sleep(0.03)
        job.refresh_from_db()


def release_jobs() -> None:
    """Let the next sweep send every open job. For a start at which no worker can be running."""
    Job.objects.filter(state__in=Job.OPEN).update(state=Job.State.WAITING, lease="", due=timezone.now())


def sweep() -> None:
    """Send again each job whose message was lost, or whose worker died."""
    now = timezone.now()
    overdue = Job.objects.filter(state__in=Job.OPEN, due__lte=now)
    if not overdue.exists():
        return
    with transaction.atomic():
        abandoned = overdue.filter(state=Job.State.RUNNING)
        abandoned.filter(lapses__gte=MOST_LAPSES - 1).update(
            state=Job.State.FAILED,
            lease="",
            error=f"The worker stopped {MOST_LAPSES} times on this job. It may be short of memory.",
        )
        abandoned.update(state=Job.State.WAITING, lease="", lapses=F("lapses") + 1)
        for job_id in overdue.values_list("pk", flat=True):
            send_job(job_id)
        overdue.update(due=now + lease_length())
