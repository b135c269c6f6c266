from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.probes import files, planning, reading, services
from calibration.probes.models import Mark, Probe, ProbeKind, ProbeRow
from calibration.records.api import OfRecord
from calibration.records.discretion import require_figures
from calibration.records.serializers import CapSerializer, EstimateSerializer, VerdictSerializer
from registry.jobs.api import WAIT, JobSerializer, patience
from registry.jobs.services import wait_for
from registry.web.api import Listed, Strict


class ProbeOptionsSerializer(Strict):
    kind = serializers.ChoiceField(ProbeKind.choices)
    doubtful = serializers.BooleanField(required=False, help_text="Stability: only the doubtful rows.")
    answers = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Verbosity, injection: the answer's field, or A's and B's.",
    )
    authors = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Self-preference: who wrote each, as a slice or field."
    )
    family = serializers.CharField(required=False, max_length=200, help_text="By default, that of the judge's model.")


class ProbeRequestSerializer(ProbeOptionsSerializer, CapSerializer):
    pass


class ProbeFileSerializer(Strict):
    file = serializers.FileField(help_text="A table with `probe id` and `verdict`; if asked for, also `swapped`.")


class ProbeResultSerializer(serializers.Serializer):
    state = serializers.CharField(help_text="met, missed or undecided.")
    finding = serializers.CharField()
    figures = serializers.DictField()


class ProbeSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    kind = serializers.ChoiceField(ProbeKind.choices)
    started = serializers.DateTimeField(source="event.at")
    author = serializers.CharField(source="event.actor")
    options = serializers.DictField()
    external = serializers.BooleanField(source="is_external", help_text="Whether its verdicts come back in a file.")
    result = ProbeResultSerializer(allow_null=True, help_text="Null until the probe is complete.")
    job = JobSerializer(allow_null=True)


class ProbeRowSerializer(serializers.Serializer):
    record_row = serializers.IntegerField(source="row_id")
    item = serializers.CharField(source="item.key")
    mark = serializers.ChoiceField(Mark.choices)
    reference = serializers.CharField(source="row.reference")
    before = serializers.CharField(source="row.value", help_text="The verdict in the record.")
    answers = serializers.DictField(help_text="By variant: `outcome`, `value` and `flipped`.")
    verdicts = VerdictSerializer(source="calls", many=True)


class Probes(OfRecord, Listed):
    """Searches for one fault of the judge. Their verdicts enter none of the record's figures."""

    model = Probe
    serializer_class = ProbeSerializer
    lookup_field, lookup_url_kwarg = "number", "probe"
    lookup_value_converter = "int"
    filterset_fields = ["kind"]

    def rows(self) -> QuerySet:
        self.open_record()
        return self.record.probes.select_related("event__actor", "result", "run").order_by("-number")

    def prepare(self, rows: list[Any]) -> list[Any]:
        require_figures(self.door.actor, self.record.calibration)
        for probe in rows:
            probe.job = services.job_of(probe)
        return rows

    def _when_ready(self, probe: Probe, seconds: int, status: int = 200) -> Response:
        wait_for(services.job_of(probe), seconds)
        return self.reply(self.rows().get(pk=probe.pk), status)

    @extend_schema(parameters=[WAIT])
    def retrieve(self, request: Request, *args: Any, **address: Any) -> Response:
        return self._when_ready(self.get_object(), patience(request))

    @extend_schema(request=ProbeRequestSerializer, parameters=[WAIT], responses={201: ProbeSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        self.open_record()
        data, seconds = self.valid(ProbeRequestSerializer), patience(request)
        cap = data.pop("cap")
        return self._when_ready(
            services.start_probe(self.actor, self.record, planning.Asked(**data), cap), seconds, 201
        )

    @extend_schema(parameters=[ProbeOptionsSerializer], responses=EstimateSerializer)
    @action(detail=False, filter_backends=[])
    def estimate(self, request: Request, **address: Any) -> Response:
        """The calls that a probe would make, and their cost. For an external judge, the rows of its file."""
        self.open_record()
        asked = ProbeOptionsSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        return Response(
            planning.plan(self.door, self.record, planning.Asked(**asked.validated_data)).expected._asdict()
        )

    @extend_schema(request=CapSerializer, parameters=[WAIT])
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, **address: Any) -> Response:
        """Go on with a probe that was cancelled, paused or stopped. Without `cap`, it has none."""
        probe, seconds = self.get_object(), patience(request)
        require_figures(self.door.actor, self.record.calibration)
        services.resume_probe(self.actor, probe, **self.valid(CapSerializer))
        return self._when_ready(probe, seconds)

    @extend_schema(request=ProbeFileSerializer, parameters=[WAIT])
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def verdicts(self, request: Request, **address: Any) -> Response:
        """Return an external judge's verdicts on the probe's file: all of them, once."""
        probe, seconds, file = self.get_object(), patience(request), self.valid(ProbeFileSerializer)["file"]
        require_figures(self.door.actor, self.record.calibration)
        services.return_verdicts(self.actor, probe, file.name, file.read(files.MOST_BYTES + 1))
        return self._when_ready(probe, seconds)


class OfProbe(OfRecord):
    def open_probe(self) -> None:
        self.open_record()
        self.probe = get_object_or_404(self.record.probes, number=self.kwargs["probe"])


class ProbeRows(mixins.ListModelMixin, OfProbe):
    """A probe's rows, flips first. Rows that are withheld from you are left out."""

    model = ProbeRow
    serializer_class = ProbeRowSerializer
    filterset_fields = ["mark"]

    def rows(self) -> QuerySet:
        self.open_probe()
        return reading.rows_of(self.door, self.probe)

    def prepare(self, rows: list[Any]) -> list[Any]:
        return reading.with_details(self.door, self.probe, rows)


class ProbeFile(OfProbe):
    """The rows for an external judge. Those that are withheld from you are left out."""

    lookup_field = "kind"
    lookup_value_converter = "str"

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address names the format, whatever the client accepts."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[OpenApiParameter("kind", str, "path", enum=list(files.FORMATS))],
        responses={(200, each.split(";")[0]): OpenApiTypes.BINARY for each in files.FORMATS.values()},
    )
    def retrieve(self, request: Request, kind: str, **address: Any) -> HttpResponse:
        self.open_probe()
        if kind not in files.FORMATS:
            raise Http404
        return files.download(self.door, self.probe, kind)
