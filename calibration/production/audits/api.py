from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.production.api import InProduction, OfVersionSerializer, bounded, mask
from calibration.production.audits import services
from calibration.production.models import Audit
from calibration.production.rows.api import RowTextSerializer
from calibration.production.streams import stream_of
from calibration.production.trends.api import RatePointSerializer
from calibration.production.trends.rates import audit_point
from registry.jobs.api import JobSerializer
from registry.web.api import Listed, Strict


class AuditRequestSerializer(OfVersionSerializer):
    size = bounded("audit_size", help_text="By default, as in the judge's settings.")
    days = serializers.IntegerField(default=services.USUAL_DAYS)
    seed = serializers.IntegerField(required=False, min_value=0, max_value=services.LARGEST_SEED)


class AuditReleaseSerializer(Strict):
    mask = mask()


class AuditSampleSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    version = serializers.IntegerField(source="version.number")
    state = serializers.ChoiceField(Audit.State.choices)
    seed = serializers.IntegerField()
    size = serializers.IntegerField()
    drawn_from = serializers.IntegerField()
    set = serializers.CharField(source="set.slug", allow_null=True)
    labelled = serializers.IntegerField(source="progress.labelled")
    disputed = serializers.IntegerField(source="progress.disputed")
    not_fresh = serializers.IntegerField(source="progress.not_fresh", help_text="In the estimate, not the calibration.")
    rate = RatePointSerializer()
    calibrations = serializers.ListField(child=serializers.IntegerField())


class AuditSamples(InProduction, Listed):
    model = Audit
    serializer_class = AuditSampleSerializer
    lookup_field = "number"

    def rows(self) -> QuerySet:
        return self.window.judge.audits.select_related("version__rubric_version", "set").order_by("-number")

    def prepare(self, rows: Any) -> Any:
        for audit in rows:
            audit.progress, audit.rate = services.progress_of(self.window, audit), audit_point(self.window, audit)
            audit.calibrations = services.calibrations_of(audit).values_list("number", flat=True)
        return rows

    @extend_schema(request=AuditRequestSerializer)
    def create(self, request: Request, **address: Any) -> Response:
        """Draw a sample. It waits for `release`."""
        data = {"size": stream_of(self.window.judge).audit_size} | self.valid(AuditRequestSerializer)
        return self.reply(services.draw(self.actor, self.judge_version(data), **data), 201)

    @extend_schema(responses=RowTextSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def texts(self, request: Request, **address: Any) -> Response:
        """The drawn rows without their verdicts, until they are released."""
        rows = services.rows_to_check(self.get_object()).filter(pk__in=self.window.rows())
        return Response(RowTextSerializer(rows, many=True).data)

    @extend_schema(request=AuditReleaseSerializer)
    @action(detail=True, methods=["post"])
    def release(self, request: Request, **address: Any) -> Response:
        """Copy the rows into a sealed set, which asks for blind labels."""
        services.release(self.actor, audit := self.get_object(), **self.valid(AuditReleaseSerializer))
        return self.reply(audit)

    @extend_schema(request=None, responses={202: JobSerializer(many=True)})
    @action(detail=True, methods=["post"], pagination_class=None)
    def calibrate(self, request: Request, **address: Any) -> Response:
        """Measure it against the approved bar. That also happens by itself, once it is labelled."""
        return Response(JobSerializer(services.calibrate(self.actor, self.get_object()), many=True).data, 202)
