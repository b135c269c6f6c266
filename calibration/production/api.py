"""What production's endpoints share, and a judge's settings."""

from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.production import streams
from calibration.production.window import Window
from calibration.records.api import OfJudge
from labelling.sets.models import Set
from registry.judges.models import JudgeVersion
from registry.web.api import Strict, one_of, version_of


def bounded(name: str, **options: Any) -> serializers.IntegerField:
    least, most = streams.LIMITS[name]
    return serializers.IntegerField(min_value=least, max_value=most, required=False, **options)


def ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=10**17), **options)


def mask() -> serializers.BooleanField:
    return serializers.BooleanField(default=False, help_text="Replace what looks like private data first.")


class OfVersionSerializer(Strict):
    version = serializers.IntegerField(
        required=False, min_value=1, max_value=10**6, help_text="Of the judge. By default, the one in use."
    )


class InProduction(OfJudge):
    lookup_value_converter = "int"

    @cached_property
    def window(self) -> Window:
        return Window(self.actor, self.judge())

    def judge_version(self, data: dict[str, Any]) -> JudgeVersion:
        return version_of(self.window.judge, "version", data.pop("version", self.window.judge.live))

    def asked_version(self) -> JudgeVersion:
        asked = OfVersionSerializer(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        return self.judge_version(dict(asked.validated_data))

    def target(self, data: dict[str, Any]) -> Set:
        return one_of(self.project.sets.all(), "set", slug=data.pop("set"))


@extend_schema_serializer(many=False)
class ProductionSettingsSerializer(Strict):
    keep_days = bounded("keep_days")
    deadline_days = bounded("deadline_days", help_text="For measuring the judge on an accepted false pass.")
    daily_cap = serializers.FloatField(
        required=False, allow_null=True, help_text="US dollars a day, for judging rows here. With null there is no cap."
    )
    spent_today = serializers.FloatField(read_only=True)
    audit_every_days = bounded("audit_every_days", allow_null=True)
    audit_size = bounded("audit_size")
    audit_unattended = serializers.BooleanField(required=False, help_text="Mask and release scheduled samples.")


class ProductionSettings(InProduction):
    serializer_class = ProductionSettingsSerializer
    pagination_class = None

    def list(self, request: Request, **address: Any) -> Response:
        return self.reply(streams.stream_of(self.judge()))

    def create(self, request: Request, **address: Any) -> Response:
        """Change the settings that are given."""
        return self.reply(streams.configure(self.actor, self.judge(), **self.valid()), 201)
