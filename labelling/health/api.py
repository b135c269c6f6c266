from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.exposure.door import Door
from labelling.health import services
from labelling.health.advice import advise
from labelling.health.census import duplicates_in, take_census
from labelling.health.models import Case
from labelling.sets.api import InSet
from labelling.sets.models import Set
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.web.api import Strict


def _counts(**options: Any) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), **options)


class AdviceSerializer(serializers.Serializer):
    check = serializers.CharField()
    fine = serializers.BooleanField()
    finding = serializers.CharField()
    advice = serializers.CharField()


class CensusSerializer(serializers.Serializer):
    rows = serializers.IntegerField()
    references = _counts()
    borderline = _counts(help_text="By reference label.")
    failed = _counts(help_text="By criterion.")
    slices = serializers.DictField(child=_counts())
    sampled = _counts()


class DuplicateSerializer(serializers.Serializer):
    rows = serializers.ListField(child=serializers.IntegerField())
    alike = serializers.FloatField()


class ChecklistSerializer(Strict):
    included = serializers.ListField(child=serializers.CharField(), help_text=", ".join(Case.values))


class HealthSerializer(ChecklistSerializer):
    advice = AdviceSerializer(many=True)
    counts = CensusSerializer()
    duplicates = DuplicateSerializer(many=True, allow_null=True, help_text="Null until they have been looked for.")


class Health(InSet):
    model = Set
    serializer_class = HealthSerializer

    @action(detail=False)
    def report(self, request: Request, **address: Any) -> Response:
        """What the set is made of, with advice."""
        target = self.parent()
        door = Door(self.actor, target.rubric)
        census, found = take_census(door, target), duplicates_in(door, target)
        pairs = found and [{"alike": alike, "rows": [one.pk, other.pk]} for alike, one, other in found["pairs"]]
        advice = advise(census, target.rubric_version, found)
        included = services.included_cases(target)
        return self.reply({"advice": advice, "counts": census, "duplicates": pairs, "included": included})

    @extend_schema(request=ChecklistSerializer)
    @action(detail=False, methods=["put"], url_path="hard-cases")
    def hard_cases(self, request: Request, **address: Any) -> Response:
        """Say which hard cases the set includes."""
        services.tick_cases(self.actor, self.parent(), self.valid(ChecklistSerializer)["included"])
        return self.report(request)

    @extend_schema(request=None, parameters=[WAIT], responses={200: HealthSerializer, 202: JobSerializer})
    @action(detail=False, methods=["post"])
    def duplicates(self, request: Request, **address: Any) -> Response:
        """Look for near-duplicates."""
        seconds = patience(request)
        job = services.find_duplicates(self.actor, self.parent())
        return Response(JobSerializer(job).data, 202) if still_open(job, seconds) else self.report(request)
