from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.production.api import InProduction, OfVersionSerializer, ids, mask
from calibration.production.models import DriftCheck
from calibration.production.rows.api import RowTextSerializer
from calibration.production.trends import drifting
from calibration.production.trends.rates import rates_of
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.judges.models import JudgeVersion


class TrueRateSerializer(serializers.Serializer):
    value = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class RatePointSerializer(serializers.Serializer):
    since = serializers.DateField()
    until = serializers.DateField()
    judged = serializers.IntegerField()
    passes = serializers.IntegerField()
    raw = serializers.FloatField(allow_null=True)
    estimate = TrueRateSerializer(allow_null=True)
    estimator = serializers.CharField()
    labels = serializers.IntegerField()
    audit = serializers.IntegerField(allow_null=True)
    remark = serializers.CharField(help_text="Why there is no estimate, or what to keep in mind about it.")


@extend_schema_serializer(many=False)
class PassRatesSerializer(serializers.Serializer):
    latest = RatePointSerializer(allow_null=True)
    periods = RatePointSerializer(many=True)
    audits = RatePointSerializer(many=True)
    reason = serializers.CharField(help_text="Why there is no rate at all.")


class PassRates(InProduction):
    serializer_class = PassRatesSerializer
    pagination_class = None

    @extend_schema(parameters=[OfVersionSerializer])
    def list(self, request: Request, **address: Any) -> Response:
        """The judge's raw pass rate beside the true one, over time."""
        return self.reply(rates_of(self.actor, self.asked_version()))


class DriftSignSerializer(serializers.Serializer):
    sign = serializers.CharField(help_text="slices, verdicts or text.")
    drifted = serializers.BooleanField(allow_null=True, help_text="Null where there are too few rows to tell.")
    words = serializers.CharField()


@extend_schema_serializer(many=False)
class DriftSerializer(serializers.Serializer):
    at = serializers.DateTimeField(allow_null=True, help_text="Null before the first check.")
    drifted = serializers.BooleanField(allow_null=True)
    findings = DriftSignSerializer(many=True)
    unfamiliar = RowTextSerializer(many=True)


class PickRowsSerializer(OfVersionSerializer):
    rows = ids()
    set = serializers.CharField(help_text="The set's slug.")
    mask = mask()


class Drift(InProduction):
    serializer_class = DriftSerializer
    pagination_class = None

    @extend_schema(parameters=[OfVersionSerializer])
    def list(self, request: Request, **address: Any) -> Response:
        """The last check."""
        return self._last(self.asked_version())

    @extend_schema(request=OfVersionSerializer, responses={200: DriftSerializer, 202: JobSerializer}, parameters=[WAIT])
    def create(self, request: Request, **address: Any) -> Response:
        """Check now."""
        seconds, version = patience(request), self.judge_version(self.valid(OfVersionSerializer))
        job = drifting.start_check(self.actor, version)
        return Response(JobSerializer(job).data, 202) if still_open(job, seconds) else self._last(version)

    @extend_schema(request=PickRowsSerializer)
    @action(detail=False, methods=["post"])
    def pick(self, request: Request, **address: Any) -> Response:
        """Add some of the least familiar rows to a set, to be labelled."""
        self.judge()
        data = self.valid(PickRowsSerializer)
        version = self.judge_version(data)
        drifting.pick_rows(self.actor, version, data["rows"], self.target(data), data["mask"])
        return self._last(version)

    def _last(self, version: JudgeVersion) -> Response:
        last = DriftCheck.objects.filter(version=version).first()
        found = {"at": last.at, "drifted": last.drifted, "findings": last.findings} if last else {"findings": []}
        return self.reply(found | {"unfamiliar": drifting.unfamiliar_rows(self.window, last)})
