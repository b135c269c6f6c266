from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from registry.errors import Refused
from registry.rubrics import services
from registry.rubrics.models import Rubric, RubricVersion
from registry.rubrics.scales import Scale, ScaleError
from registry.rubrics.wording import Wording
from registry.teams.roles import Can
from registry.web.api import NamedEndpoint, NamedSerializer, Strict, VersionEndpoint, VersionSerializer


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=services.LONGEST_TEXT, **options)


class CheckSerializer(Strict):
    kind = serializers.ChoiceField(["equals", "contains", "json", "range"])
    field = serializers.CharField(max_length=200)
    value = _text(required=False)
    low = serializers.FloatField(required=False)
    high = serializers.FloatField(required=False)


class CriterionSerializer(Strict):
    key = serializers.CharField(default="", help_text="Send it back with a reworded question, to keep its identity.")
    question = _text()
    anchors = serializers.DictField(
        child=_text(), required=False, help_text="By level: none, minor, partial, mostly, fully."
    )
    examples = _text(required=False, allow_blank=True)
    weight = serializers.FloatField(required=False)
    safety = serializers.BooleanField(required=False, help_text="A hard safety rule needs a check in code or a person.")
    check = CheckSerializer(required=False, allow_null=True)


class ScaleSerializer(Strict):
    scale = serializers.CharField(
        source="scale_spec", help_text="`pass-fail`, `pairwise`, grades as `1-5`, or `a,b,c`."
    )
    pass_mark = serializers.CharField(default="", allow_blank=True, help_text="The lowest grade that passes.")


def read_scale(data: dict[str, Any]) -> Scale:
    try:
        return Scale.parse(data.pop("scale_spec"), data.pop("pass_mark"))
    except ScaleError as error:
        raise Refused(str(error), "scale") from error


class RubricContentSerializer(ScaleSerializer):
    paragraph = _text(source="wording.paragraph", required=False, allow_blank=True)
    criteria = CriterionSerializer(source="wording.criteria", many=True, required=False)
    meanings = serializers.DictField(source="wording.meanings", child=_text(), required=False)

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        data["scale"], data["wording"] = read_scale(data), Wording.from_dict(data.get("wording", {}))
        return data


class NewRubricSerializer(RubricContentSerializer):
    name = serializers.CharField()


class RubricVersionSerializer(VersionSerializer, RubricContentSerializer):
    pass


class Rubrics(NamedEndpoint):
    model = Rubric
    serializer_class = NamedSerializer
    to_read = Can.ENTER

    def rows(self) -> QuerySet:
        return self.project.rubrics.all()

    @extend_schema(request=NewRubricSerializer)
    def create(self, request: Request, **address: Any) -> Response:
        return self.reply(
            services.create_rubric(self.actor, self.project, **self.valid(NewRubricSerializer)).rubric, 201
        )


class RubricVersions(VersionEndpoint):
    model = RubricVersion
    serializer_class = RubricVersionSerializer
    to_read = Can.ENTER

    def parent(self) -> Rubric:
        return get_object_or_404(self.project.rubrics, slug=self.kwargs["slug"])

    def create(self, request: Request, **address: Any) -> Response:
        return self.reply(services.revise_rubric(self.actor, self.parent(), **self.valid()), 201)
