from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from registry.errors import Refused
from registry.jobs.models import Job
from registry.jobs.services import cancel_job, wait_for
from registry.web.api import Listed

DEFAULT_WAIT = 30
WAIT = OpenApiParameter(
    "wait", int, description=f"Seconds to wait for the work to end, at most 60. A POST waits {DEFAULT_WAIT} by default."
)


class JobSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    state = serializers.ChoiceField(Job.State.choices)
    progress = serializers.IntegerField()
    error = serializers.CharField()
    result = serializers.DictField()


def patience(request: Request) -> int:
    """Read it before starting the work, so that a bad value starts nothing."""
    given = request.query_params.get("wait", str(DEFAULT_WAIT if request.method == "POST" else 0))
    if not (given.isdecimal() and len(given) < 6):
        raise Refused("Give a whole number of seconds.", "wait")
    return int(given)


def still_open(job: Job | None, seconds: int) -> bool:
    """Wait for a job that a request has started. Its failure is the request's."""
    wait_for(job, seconds)
    if job and job.state == Job.State.FAILED:
        raise Refused(job.error)
    if job and job.state == Job.State.CANCELLED:
        raise Refused("The work was cancelled before it ended.")
    return job is not None and job.state != Job.State.DONE


class Jobs(Listed):
    """Background work. A request that answers 202 goes on here."""

    model = Job
    serializer_class = JobSerializer
    lookup_value_converter = "int"
    filterset_fields = ["state"]

    def rows(self) -> QuerySet:
        return self.project.jobs.order_by("-id")

    @extend_schema(parameters=[WAIT])
    def retrieve(self, request: Request, *args: Any, **address: Any) -> Response:
        job = self.get_object()
        wait_for(job, patience(request))
        return self.reply(job)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **address: Any) -> Response:
        job = self.get_object()
        cancel_job(self.actor, job)
        return self.reply(job)
