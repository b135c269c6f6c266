from typing import Any

from django.db.models import Max, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from registry.judges import services
from registry.judges.method import Method, MethodError
from registry.judges.models import Judge, JudgeVersion
from registry.teams.models import Membership
from registry.web.api import (
    NamedEndpoint,
    NamedSerializer,
    Strict,
    VersionEndpoint,
    VersionSerializer,
    one_of,
    version_of,
)


@extend_schema_field({"type": "object", "additionalProperties": {}})
class MethodField(serializers.Field):
    def to_representation(self, method: Method) -> dict[str, Any]:
        return method.as_dict()

    def to_internal_value(self, data: Any) -> Method:
        try:
            return Method.from_dict(data)
        except MethodError as error:
            raise serializers.ValidationError(str(error)) from error


class JudgeSerializer(NamedSerializer):
    rubric = serializers.CharField(source="rubric.slug")
    live = serializers.IntegerField(help_text="The number of the version in use.")
    newest = serializers.IntegerField()
    connection = serializers.CharField(source="connection.slug", allow_null=True)


def connection_named(actor: Membership, data: dict[str, Any]) -> Any:
    return one_of(actor.team.connections.all(), "connection", slug=data["connection"]) if "connection" in data else None


def _connection_field() -> serializers.CharField:
    return serializers.CharField(required=False, write_only=True, help_text="A slug. By default, the first that fits.")


class NewJudgeSerializer(Strict):
    name = serializers.CharField()
    rubric = serializers.CharField(help_text="The rubric's slug.")
    method = MethodField(default=Method, help_text="How it judges. Without a `basis`, it is external.")
    connection = _connection_field()


class JudgeVersionSerializer(VersionSerializer):
    rubric_version = serializers.IntegerField(
        source="rubric_version.number", required=False, min_value=1, help_text="By default, the newest."
    )
    method = MethodField(required=False, help_text="By default, that of the newest version.")
    connection = _connection_field()
    fingerprint = serializers.CharField(read_only=True)


class Judges(NamedEndpoint):
    model = Judge
    serializer_class = JudgeSerializer

    def rows(self) -> QuerySet:
        return (
            self.project.judges.select_related("rubric", "connection")
            .annotate(newest=Max("versions__number"))
            .order_by("name")
        )

    @extend_schema(request=NewJudgeSerializer)
    def create(self, request: Request, **address: Any) -> Response:
        data = self.valid(NewJudgeSerializer)
        rubric = one_of(self.project.rubrics.all(), "rubric", slug=data.pop("rubric"))
        data["connection"] = connection_named(self.actor, data)
        return self.reply(self.rows().get(pk=services.register_judge(self.actor, rubric, **data).judge_id), 201)


class JudgeVersions(VersionEndpoint):
    model = JudgeVersion
    serializer_class = JudgeVersionSerializer

    def parent(self) -> Judge:
        return get_object_or_404(self.project.judges, slug=self.kwargs["slug"])

    def rows(self) -> QuerySet:
        return super().rows().select_related("rubric_version")

    def create(self, request: Request, **address: Any) -> Response:
        judge, data = self.parent(), self.valid()
        wording = version_of(judge.rubric, "rubric_version", data.get("rubric_version", {}).get("number"))
        method = data.get("method") or judge.versions.latest("number").method
        return self.reply(
            services.revise_judge(
                self.actor, judge, method, data["note"], wording, None, connection_named(self.actor, data)
            ),
            201,
        )

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def live(self, request: Request, **address: Any) -> Response:
        """Mark this version as the one in use."""
        version = self.get_object()
        services.make_live(self.actor, version)
        return self.reply(version)
