"""Sets and their versions."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.exposure.door import Door
from labelling.items.splits import SEALED
from labelling.sets import reading, services
from labelling.sets.freezing import start_freeze
from labelling.sets.models import Entry, Set, SetVersion
from registry.errors import Refused
from registry.history.versions import LONGEST_NOTE, difference, newest
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.web.api import (
    ChangesSerializer,
    NamedEndpoint,
    NamedSerializer,
    NameSerializer,
    Strict,
    TeamEndpoint,
    VersionEndpoint,
    VersionSerializer,
    one_of,
)


class SetSerializer(NamedSerializer):
    rubric = serializers.CharField(source="rubric.slug")
    rubric_version = serializers.IntegerField(source="rubric_version.number")


class NewSetSerializer(NameSerializer):
    rubric = serializers.CharField(help_text="The rubric's slug.")


class RevealSerializer(Strict):
    split = serializers.ChoiceField(SEALED)


class FreezeSerializer(Strict):
    note = serializers.CharField(max_length=LONGEST_NOTE, default="", allow_blank=True)


class SetVersionSerializer(VersionSerializer):
    rubric_version = serializers.IntegerField(source="rubric_version.number")
    digest = serializers.CharField(source="rows_digest")
    rows = serializers.IntegerField(source="size")
    raters = serializers.DictField(child=serializers.CharField())
    splits = serializers.DictField(
        source="shown_splits", help_text="No counts of labels while you have a row to label."
    )


class InSet(TeamEndpoint):
    def chosen(self, target: Set, ids: list[int]) -> list[Entry]:
        found = list(Door(self.actor, target.rubric).admit(target.entries.filter(pk__in=ids)))
        if len(found) < len(set(ids)):
            raise Refused("Some of these rows aren't in this set, or are withheld from you.", "rows")
        return found

    def parent(self) -> Set:
        return get_object_or_404(self.project.sets.select_related("rubric", "rubric_version"), slug=self.kwargs["slug"])


class Sets(NamedEndpoint):
    model = Set
    serializer_class = SetSerializer

    def rows(self) -> QuerySet:
        return self.project.sets.select_related("rubric", "rubric_version")

    @extend_schema(request=NewSetSerializer)
    def create(self, request: Request, **address: Any) -> Response:
        data = self.valid(NewSetSerializer)
        rubric = one_of(self.project.rubrics.all(), "rubric", slug=data["rubric"])
        return self.reply(services.create_set(self.actor, rubric, data["name"]), 201)

    @extend_schema(request=RevealSerializer)
    @action(detail=True, methods=["post"])
    def reveal(self, request: Request, **address: Any) -> Response:
        """Show a sealed split's rows. For every later judge version they count as tuned on."""
        services.reveal(self.actor, self.get_object(), **self.valid(RevealSerializer))
        return self.reply(self.get_object())

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="carry-over")
    def carry_over(self, request: Request, **address: Any) -> Response:
        """Declare that the rubric's newest version means the same, so that the labels hold under it."""
        target = self.get_object()
        services.carry_over(self.actor, target.rubric_version, newest(target.rubric.versions))
        return self.reply(self.get_object())

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def relabel(self, request: Request, **address: Any) -> Response:
        """Start again under the rubric's newest version."""
        services.relabel(self.actor, self.get_object())
        return self.reply(self.get_object())


class SetVersions(InSet, VersionEndpoint):
    model = SetVersion
    serializer_class = SetVersionSerializer

    def rows(self) -> QuerySet:
        return super().rows().select_related("rubric_version")

    def prepare(self, rows: list[Any]) -> list[Any]:
        target = self.parent()
        reading.guard_versions(Door(self.actor, target.rubric), target, rows)
        return rows

    @extend_schema(responses=ChangesSerializer)
    @action(detail=True)
    def changes(self, request: Request, **address: Any) -> Response:
        """What this version changed in the set's counts. `since` lists the rows."""
        version = self.get_object()
        versions = self.prepare([*self.rows().filter(number=version.number - 1), version])
        return Response(ChangesSerializer({"changes": difference(*versions) if len(versions) == 2 else {}}).data)

    @extend_schema(
        request=FreezeSerializer, parameters=[WAIT], responses={201: SetVersionSerializer, 202: JobSerializer}
    )
    def create(self, request: Request, **address: Any) -> Response:
        """Freeze the set as it stands."""
        seconds = patience(request)
        job = start_freeze(self.actor, self.parent(), **self.valid(FreezeSerializer))
        if still_open(job, seconds):
            return Response(JobSerializer(job).data, 202)
        return self.reply(self.rows().get(number=job.result["version"]), 201)
