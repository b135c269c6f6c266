from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.bars import services
from calibration.bars.models import Bar, BarVersion, Requirement
from calibration.stats.bars import PRESETS, USES, Condition
from calibration.stats.catalogue import FIGURES
from registry.errors import Refused
from registry.history.versions import newest
from registry.rubrics.models import Rubric
from registry.web.api import NamedEndpoint, NamedSerializer, Strict, VersionEndpoint, VersionSerializer, one_of


class ConditionSerializer(Strict):
    figure = serializers.ChoiceField(list(FIGURES))
    limit = serializers.FloatField(help_text="A rate is from 0 to 1.")
    at_least = serializers.BooleanField(help_text="False for “at most”.")
    bound = serializers.BooleanField(default=False, help_text="Test the one-sided 95% bound, not the value.")
    slice_name = serializers.CharField(default="", allow_blank=True, max_length=200)
    slice_value = serializers.CharField(default="", allow_blank=True, max_length=200)


class TermsSerializer(Strict):
    preset = serializers.ChoiceField(
        list(PRESETS), required=False, write_only=True, help_text="Fills what you leave out."
    )
    use = serializers.ChoiceField(list(USES), required=False)
    conditions = ConditionSerializer(many=True, required=False)
    requirements = serializers.ListField(child=serializers.ChoiceField(Requirement.choices), required=False)


class NewBarSerializer(TermsSerializer):
    name = serializers.CharField()
    rubric = serializers.CharField(help_text="The rubric's slug.")


class BarSerializer(NamedSerializer):
    rubric = serializers.CharField(source="rubric.slug")


class BarVersionSerializer(VersionSerializer, TermsSerializer):
    pass


def _terms(data: dict[str, Any], rubric: Rubric) -> services.Terms:
    given = {name: data[name] for name in services.Terms._fields if name in data}
    if "conditions" in given:
        given["conditions"] = [Condition(**each) for each in given["conditions"]]
    if "preset" in data:
        return services.preset_terms(data["preset"], newest(rubric.versions).scale)._replace(**given)
    if not {"use", "conditions"} <= given.keys():
        raise Refused("Give a preset, or a use with conditions.", "preset")
    return services.Terms(**given)


class Bars(NamedEndpoint):
    model = Bar
    serializer_class = BarSerializer

    def rows(self) -> QuerySet:
        return self.project.bars.select_related("rubric")

    @extend_schema(request=NewBarSerializer)
    def create(self, request: Request, **address: Any) -> Response:
        data = self.valid(NewBarSerializer)
        rubric = one_of(self.project.rubrics.all(), "rubric", slug=data["rubric"])
        return self.reply(services.create_bar(self.actor, rubric, data["name"], _terms(data, rubric)).bar, 201)


class BarVersions(VersionEndpoint):
    model = BarVersion
    serializer_class = BarVersionSerializer

    def parent(self) -> Bar:
        return get_object_or_404(self.project.bars, slug=self.kwargs["slug"])

    def create(self, request: Request, **address: Any) -> Response:
        bar, data = self.parent(), self.valid()
        return self.reply(services.revise_bar(self.actor, bar, _terms(data, bar.rubric), data["note"]), 201)
