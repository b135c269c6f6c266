"""Doing a job under a lease. A doubled message finds the job taken; a worker that lost its lease can't commit."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from registry.errors import Refused
from registry.history.chain import lock_team
from registry.jobs.models import Job
from registry.jobs.services import lease_length, send_job
from registry.subjects import parts

logger = logging.getLogger(__name__)


class LeaseLost(Exception):
    """The job was cancelled, or has gone to another worker."""


class HandedBack(Exception):
    """The job waits again, and goes on when it is next sent."""


class Lease:
    def __init__(self, job: Job) -> None:
        self.job = job

    def _update(self, **columns: Any) -> None:
        if not Job.objects.filter(pk=self.job.pk, lease=self.job.lease).update(**columns):
            raise LeaseLost

    def report(self, progress: int) -> None:
        self._update(progress=progress)

    def renew(self) -> None:
        self._update(due=timezone.now() + lease_length())

    @contextmanager
    def writing(self, **columns: Any) -> Iterator[None]:
        """A transaction that commits only while the job is still this worker's."""
        with transaction.atomic():
            lock_team(self.job.actor.team)
            self._update(lapses=0, **columns)
            yield

    def finishing(self) -> AbstractContextManager[None]:
        """The transaction that writes the job's result. It commits together with the job's end, or not at all."""
        return self.writing(state=Job.State.DONE, lease="")

    def hand_back(self, send: bool, wait: timedelta | None = None) -> None:
        """Let the job wait again, then raise `HandedBack`. Unless it is sent, the sweep sends it in time."""
        with suppress(LeaseLost):
            self._update(state=Job.State.WAITING, lease="", due=timezone.now() + (wait or lease_length()))
            if send:
                send_job(self.job.pk)

    def leave(self, **result: Any) -> None:
        """Say what the job made. Call it while finishing."""
        Job.objects.filter(pk=self.job.pk).update(result=result)

    def fail(self, message: str) -> None:
        with suppress(LeaseLost):
            # A message may quote a file's cell, and PostgreSQL can't hold a NUL.
            self._update(state=Job.State.FAILED, lease="", error=message.replace("\0", "\ufffd"))


Handler = Callable[[Lease], None]
_handlers: dict[str, Handler] = {}


def handles(kind: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _handlers[kind] = handler
        return handler

    return register


def work(job_id: int) -> None:
    if not (lease := _claim(job_id)):
        return
    try:
        parts("jobs")
        with _kept_alive(lease):
            _handlers[lease.job.kind](lease)
    except LeaseLost, HandedBack:
        logger.info("Job %s was cancelled, taken over or handed back.", job_id)
    except (Refused, PermissionDenied) as refusal:
        lease.fail(str(refusal))
    except Exception:
        logger.exception("Job %s failed.", job_id)
        lease.fail("This failed for a reason on the server's side. The server's log has the cause.")


def _claim(job_id: int) -> Lease | None:
    token = secrets.token_hex(16)
    waiting = Job.objects.filter(pk=job_id, state=Job.State.WAITING)
    if not waiting.update(state=Job.State.RUNNING, lease=token, due=timezone.now() + lease_length()):
        return None
    job = Job.objects.select_related("actor__team", "actor__user").filter(pk=job_id, lease=token).first()
    return Lease(job) if job else None


@contextmanager
def _kept_alive(lease: Lease) -> Iterator[None]:
    stopped = threading.Event()

    def renew() -> None:
        while not stopped.wait(lease_length().total_seconds() / 4):
            try:
                lease.renew()
            except LeaseLost:
                break
            except DatabaseError:
                logger.warning("Could not renew the lease on job %s.", lease.job.pk)
                connection.close()
        connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
