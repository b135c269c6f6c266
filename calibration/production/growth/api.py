from typing import Any

import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.production.api import InProduction, OfVersionSerializer
from calibration.production.growth import services
from labelling.sets.models import Entry
from registry.jobs.api import JobSerializer
from registry.web.api import TeamEndpoint


class MissSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    calibration = serializers.IntegerField()
    verdict = serializers.CharField()
    reference = serializers.CharField()


class MistakeSerializer(serializers.Serializer):
    set = serializers.CharField(source="set.slug")
    entry = serializers.IntegerField(source="pk")
    item = serializers.DictField(source="fields")
    now = serializers.ChoiceField(services.NOW, help_text="How the version in use does on it.")
    misses = MissSerializer(many=True)
    flags = serializers.SerializerMethodField()

    def get_flags(self, entry: Any) -> list[int]:
        return [flag.pk for flag in entry.accepted]


class MistakeFilter(django_filters.FilterSet):
    now = django_filters.ChoiceFilter(choices=[(each, each) for each in services.NOW])


class GrownSetSerializer(OfVersionSerializer):
    set = serializers.CharField(help_text="The set's slug.")


class Mistakes(InProduction, mixins.ListModelMixin):
    """Every row that the judge has got wrong."""

    model = Entry
    serializer_class = MistakeSerializer
    filterset_class = MistakeFilter

    def rows(self) -> QuerySet:
        return services.mistakes(self.window, self.window.judge)

    def prepare(self, rows: Any) -> Any:
        return services.with_history(self.window, self.window.judge, rows)

    @extend_schema(request=GrownSetSerializer, responses={202: JobSerializer(many=True)})
    @action(detail=False, methods=["post"], pagination_class=None, filterset_class=None)
    def recalibrate(self, request: Request, **address: Any) -> Response:
        """Freeze the set's next version, and measure the judge on it against the bar in use."""
        self.judge()
        data = self.valid(GrownSetSerializer)
        jobs = services.recalibrate(self.actor, self.judge_version(data), self.target(data))
        return Response(JobSerializer(jobs, many=True).data, 202)


class GrowthStageSerializer(serializers.Serializer):
    version = serializers.IntegerField(allow_null=True, help_text="Null for the set as it stands.")
    origins = serializers.DictField(child=serializers.IntegerField(), help_text="Rows, by how they were sampled.")


class SetGrowth(TeamEndpoint):
    serializer_class = GrowthStageSerializer
    pagination_class = None

    def list(self, request: Request, slug: str, **address: Any) -> Response:
        stages = services.growth_of(get_object_or_404(self.project.sets, slug=slug))
        return Response(GrowthStageSerializer(stages, many=True).data)
