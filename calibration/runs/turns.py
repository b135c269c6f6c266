"""Jobs take turns at a connection. With one job at a time on it, its limits hold across runs and processes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from calibration.judging.endpoints import Endpoint
from registry.connections.models import Connection
from registry.errors import Refused
from registry.jobs.models import Job
from registry.jobs.services import send_job
from registry.jobs.worker import HandedBack, Lease
from registry.judges.models import JudgeVersion
from registry.judges.providers import PROVIDERS
from registry.teams.encryption import decrypt

TURN_SECONDS = 15
"""How long a run keeps a connection that another run wants."""
SLOT_SECONDS = 2
"""How long it keeps a worker's slot, or its connection, from any other job."""


def connection_for(version: JudgeVersion) -> Connection | None:
    """None for a version that makes no call."""
    if (found := version.connection()) or not version.method.calls_model(version.rubric_version.wording):
        return found
    raise Refused(f"This judge needs a connection to {PROVIDERS[version.method.provider].name}. An owner can add one.")


def endpoint_of(connection: Connection) -> Endpoint:
    key = decrypt(connection.encrypted_key)
    return Endpoint(connection.provider, connection.url, key, connection.allow_private, connection.context_tokens)


class Turn:
    def __init__(self, lease: Lease, connection: Connection | None) -> None:
        self.lease, self.connection = lease, connection
        self.endpoint = endpoint_of(connection) if connection else None
        self.concurrency = connection.concurrency if connection else 1
        self._began = time.monotonic()

    def booked_ahead(self) -> float:
        """Seconds until the connection's rate allows a call that is not booked yet."""
        return self.connection.next_call - time.time() if self.connection and self.connection.calls_a_minute else 0

    def wait_before_call(self) -> float:
        """Book a call, and say how many seconds it has to wait for the connection's rate."""
        if not (self.connection and self.connection.calls_a_minute):
            return 0
        now = time.time()
        booked = max(now, self.connection.next_call)
        self.connection.next_call = booked + 60 / self.connection.calls_a_minute
        return booked - now

    def is_over(self) -> bool:
        """Whether another job has waited long enough for this connection, or for a worker."""
        held = time.monotonic() - self._began
        if held < SLOT_SECONDS:
            return False
        busy = set(Connection.objects.filter(holder__in=_running().values("lease")).values_list("pk", flat=True))
        for given in Job.objects.filter(state=Job.State.WAITING).values_list("given", flat=True)[:1000]:
            if self.connection and given.get("connection") == self.connection.pk:
                if held > TURN_SECONDS or given.get("brief"):
                    return True
            elif given.get("connection") not in busy:
                return True
        return False


@contextmanager
def taking_turn(lease: Lease) -> Iterator[Turn]:
    """For a job that was given a `connection`. Raises `HandedBack` where it has to wait: it is sent again later."""
    if not (pk := lease.job.given.get("connection")):
        try:
            yield Turn(lease, None)
        except TurnOver:
            lease.hand_back(send=True)
            raise HandedBack from None
        return
    locked = Connection.objects.select_for_update().filter(pk=pk)
    with transaction.atomic():
        connection = locked.get()
        if taken := _running().filter(lease=connection.holder).exists():
            lease.hand_back(send=False)
        else:
            locked.update(holder=lease.job.lease)
    if taken:
        raise HandedBack
    over = False
    try:
        yield Turn(lease, connection)
    except TurnOver:
        over = True
        raise HandedBack from None
    finally:
        with transaction.atomic():
            locked.get()
            locked.filter(holder=lease.job.lease).update(holder="", next_call=connection.next_call)
            waiting = Job.objects.filter(state=Job.State.WAITING, given__connection=pk).order_by("due")
            if following := waiting.filter(given__brief=True).first() or waiting.first():
                send_job(following.pk)
            if over:
                lease.hand_back(send=following is None)


class TurnOver(Exception):
    """Raise it inside `taking_turn`, with the work so far stored, to go on in a later turn."""


def _running() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING)
