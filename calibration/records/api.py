import time
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.bars.models import Bar
from calibration.records import reading, recalibrating, references, services, starting
from calibration.records.discretion import blinded, blinded_chain, discreet_result
from calibration.records.models import Calibration, Record, RecordRow
from calibration.records.serializers import (
    CalibrationRequestSerializer,
    CalibrationSerializer,
    CalibrationSummarySerializer,
    CapSerializer,
    EstimateSerializer,
    RecalibrationSerializer,
    RecordRowSerializer,
    RowsRequestSerializer,
)
from calibration.stats.bars import PRESETS
from labelling.exposure.door import Door
from registry.errors import Refused
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.jobs.models import Job
from registry.jobs.services import wait_for
from registry.judges.models import Judge
from registry.web.api import Listed, TeamEndpoint, one_of, version_of


class OfJudge(TeamEndpoint):
    def judge(self) -> Judge:
        return get_object_or_404(self.project.judges, slug=self.kwargs["slug"])


class OfRecord(OfJudge):
    def open_record(self) -> None:
        judge = self.judge()
        records = Record.objects.select_related("calibration__set_version__set").defer("result_json")
        self.record = get_object_or_404(records, calibration__judge=judge, calibration__number=self.kwargs["number"])
        self.door = Door(self.actor, judge.rubric)


class Calibrations(OfJudge, Listed):
    model = Calibration
    lookup_field = "number"
    lookup_value_converter = "int"
    filterset_fields = ["split"]

    def get_serializer_class(self) -> type[serializers.Serializer]:
        return CalibrationSummarySerializer if self.action == "list" else CalibrationSerializer

    def rows(self) -> QuerySet:
        return services.with_pins(self.judge().calibrations.order_by("-number"))

    def prepare(self, rows: list[Any]) -> list[Any]:
        return blinded(self.actor, rows)

    def _when_ready(self, calibration: Calibration, seconds: int, status: int) -> Response:
        deadline = time.monotonic() + seconds
        wait_for(job := services.job_of(calibration), seconds)
        if job and job.given.get("reference_first"):
            wait_for(job := services.job_of(calibration), deadline - time.monotonic())
        fresh = self.rows().get(pk=calibration.pk)
        fresh.job, fresh.chain = job, blinded_chain(self.actor, fresh)
        if hasattr(fresh, "record"):
            fresh.record.result = discreet_result(Door(self.actor, fresh.judge.rubric), fresh.record)
        return self.reply(fresh, status)

    @extend_schema(parameters=[WAIT])
    def retrieve(self, request: Request, *args: Any, **address: Any) -> Response:
        return self._when_ready(self.get_object(), patience(request), 200)

    @extend_schema(
        request=CalibrationRequestSerializer,
        parameters=[WAIT],
        responses={201: CalibrationSerializer, 202: JobSerializer},
    )
    def create(self, request: Request, **address: Any) -> Response:
        """Pin a bar and measure. The answer is 202 only while the set is still being frozen."""
        data, seconds = self.valid(CalibrationRequestSerializer), patience(request)
        started = starting.calibrate(
            self.actor, *self._rows(data), self._bar(data), data["carry_over"], data["cap"], self._reference(data)
        )
        if isinstance(started, Job):
            if still_open(started, seconds):
                return Response(JobSerializer(started).data, 202)
            started = self.rows().get(number=started.result["calibrations"][0])
        return self._when_ready(started, seconds, 201)

    @extend_schema(parameters=[RowsRequestSerializer], responses=EstimateSerializer)
    @action(detail=False, filter_backends=[])
    def estimate(self, request: Request, **address: Any) -> Response:
        """The calls that a calibration would make, and their cost."""
        asked = RowsRequestSerializer(data=request.query_params)
        self.judge()
        asked.is_valid(raise_exception=True)
        data = asked.validated_data
        return Response(starting.expected(*self._rows(data), self._reference(data))._asdict())

    def _reference(self, data: dict[str, Any]) -> Record | None:
        if "reference" not in data:
            if "reference_calibration" in data:
                raise Refused("Name the judge that this calibration belongs to.", "reference")
            return None
        judge = one_of(self.project.judges.all(), "reference", slug=data["reference"])
        records = Record.objects.filter(calibration__judge=judge)
        if "reference_calibration" in data:
            return one_of(records, "reference_calibration", calibration__number=data["reference_calibration"])
        if found := references.backing(records.filter(calibration__judge_version__number=judge.live)).last():
            return found
        raise Refused(f"The version of {judge} that is in use has no record. Calibrate it first.", "reference")

    def _rows(self, data: dict[str, Any]) -> tuple[Any, Any, str]:
        version = version_of(self.judge(), "version", data.get("version"))
        rows = one_of(self.project.sets.all(), "set", slug=data["set"])
        return (
            version,
            version_of(rows, "set_version", data["set_version"]) if "set_version" in data else rows,
            data["split"],
        )

    def _bar(self, data: dict[str, Any]) -> Any:
        if ("bar" in data) == ("preset" in data):
            raise Refused("Give either a bar or a preset.", "bar")
        if "preset" in data:
            return PRESETS[data["preset"]]
        bar = one_of(Bar.objects.filter(project=self.project), "bar", slug=data["bar"])
        return version_of(bar, "bar_version", data.get("bar_version"))

    @extend_schema(request=None, parameters=[WAIT], responses={201: CalibrationSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, **address: Any) -> Response:
        """Start a calibration that keeps this one's verdicts, and makes only its failed calls again."""
        seconds = patience(request)
        return self._when_ready(services.retry_errors(self.actor, self.get_object()), seconds, 201)

    @extend_schema(request=CapSerializer, parameters=[WAIT])
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, **address: Any) -> Response:
        """Go on with a calibration that was cancelled, paused or stopped. Without `cap`, it has none."""
        calibration, seconds = self.get_object(), patience(request)
        services.resume(self.actor, calibration, **self.valid(CapSerializer))
        return self._when_ready(calibration, seconds, 200)


class RecordRows(mixins.ListModelMixin, OfRecord):
    """A record's rows, false passes first. Rows that are withheld from you are left out."""

    model = RecordRow
    serializer_class = RecordRowSerializer
    filterset_class = reading.RowFilter

    def rows(self) -> QuerySet:
        self.open_record()
        return reading.rows_of(self.door, self.record)

    def prepare(self, rows: list[Any]) -> list[Any]:
        return reading.with_details(self.door, self.record, rows)


class Recalibrations(TeamEndpoint):
    serializer_class = RecalibrationSerializer
    pagination_class = None

    @extend_schema(responses={201: CalibrationSummarySerializer(many=True)})
    def create(self, request: Request, **address: Any) -> Response:
        """Run each judge's version in use again, on the rows and against the bar of its last record."""
        data = self.valid()
        project = one_of(self.actor.team.projects.all(), "project", slug=data["project"]) if "project" in data else None
        started = recalibrating.repeat_all(
            self.actor, recalibrating.last_calibrations(self.actor, project, data["model"])
        )
        return Response(CalibrationSummarySerializer(started, many=True).data, 201)
