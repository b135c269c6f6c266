"""A set's rows: as they stand, as they were frozen, and as they changed."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.items.splits import Split
from labelling.labels.counting import State
from labelling.labels.models import Blind
from labelling.sets import comparing, editing, reading, splitting
from labelling.sets.api import InSet, RevealSerializer
from labelling.sets.models import Entry, FrozenRow
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.web.api import (
    Listed,
    Strict,
)

_LABELS = OpenApiParameter("labels", bool, description="Include labels. Your later labels on these rows aren't blind.")


class LabelSerializer(serializers.Serializer):
    rater = serializers.CharField()
    value = serializers.CharField()
    note = serializers.CharField()
    blind = serializers.ChoiceField(Blind.choices)
    borderline = serializers.BooleanField()
    swapped = serializers.BooleanField(help_text="The note's “A” is the item's B. The value is in the item's order.")
    failed = serializers.ListField(child=serializers.CharField(), help_text="The keys of the criteria that failed.")


class AdjudicationSerializer(serializers.Serializer):
    value = serializers.CharField()
    kind = serializers.CharField()
    reason = serializers.CharField(source="note")


class PlacedSerializer(serializers.Serializer):
    key = serializers.CharField(source="item.key", help_text="The given id, or one made from the content.")
    content = serializers.DictField(source="item.private", help_text="The item's fields.")
    split = serializers.ChoiceField(Split.choices)
    sampled = serializers.CharField(source="sample.method")
    group = serializers.CharField()
    slices = serializers.DictField(child=serializers.CharField())
    ranks = serializers.DictField(child=serializers.IntegerField())


class LabelledSerializer(PlacedSerializer):
    reference = serializers.CharField(required=False, help_text="Empty where people reached none.")
    labels = LabelSerializer(source="given", many=True, required=False)
    adjudication = AdjudicationSerializer(source="ruling", allow_null=True, required=False)


class EntrySerializer(LabelledSerializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(State.choices)

    def to_representation(self, entry: Entry) -> dict[str, Any]:
        shown = super().to_representation(entry)
        if not hasattr(entry, "given"):
            del shown["reference"], shown["adjudication"]
        return shown


class ChangedRowSerializer(LabelledSerializer):
    earlier = LabelledSerializer(allow_null=True, help_text="The row in the older version.")


class CorrectionSerializer(Strict):
    content = serializers.DictField(default=dict, help_text="The item's fields.")
    slices = serializers.DictField(child=serializers.CharField(), default=dict)
    group = serializers.CharField(default="", allow_blank=True)


class NewItemSerializer(CorrectionSerializer):
    key = serializers.CharField(default="", help_text="Without an id, the item is known by its content.")
    split = serializers.CharField(default="", help_text="By default that of its group, or development.")


class AddedSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    key = serializers.CharField(source="item.key")
    split = serializers.ChoiceField(Split.choices)


class RowsSerializer(Strict):
    rows = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62), max_length=10_000)


class MoveSerializer(RowsSerializer):
    split = serializers.ChoiceField(Split.choices)


class DrawSerializer(RevealSerializer):
    share = serializers.IntegerField(help_text="The percentage of the unused development rows to move.")
    seed = serializers.IntegerField()
    by_slice = serializers.CharField(default="", help_text="A slice field whose mix is kept, beside the labels'.")


class MovedSerializer(serializers.Serializer):
    moved = serializers.IntegerField(help_text="Counting the rows of the same text or group, in whatever set.")


@extend_schema_view(list=extend_schema(parameters=[_LABELS]), retrieve=extend_schema(parameters=[_LABELS]))
class Entries(InSet, Listed):
    """A set's rows as they stand. Rows that are withheld from you are left out."""

    model = Entry
    serializer_class = EntrySerializer
    filterset_class = reading.EntryFilter
    parameters = ("labels",)
    lookup_value_converter = "int"

    def rows(self) -> QuerySet:
        self.target = self.parent()
        self.door = Door(self.actor, self.target.rubric)
        return reading.entries_of(self.door, self.target)

    def prepare(self, rows: list[Any]) -> list[Any]:
        wanted = reading.wants_labels(self.request.query_params)
        reading.note_states(self.door, rows)
        return reading.with_labels(self.door, self.target, rows) if wanted else rows

    @extend_schema(request=NewItemSerializer, responses={201: AddedSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        """Add one item. Import a file to add many."""
        entry = editing.add_item(self.actor, self.parent(), **self.valid(NewItemSerializer))
        return Response(AddedSerializer(entry).data, 201)

    @extend_schema(request=CorrectionSerializer, responses=AddedSerializer)
    def partial_update(self, request: Request, **address: Any) -> Response:
        """Correct an item. What you leave out stays. New text needs new labels."""
        entry = editing.correct_item(self.actor, self.get_object(), **self.valid(CorrectionSerializer))
        return Response(AddedSerializer(entry).data)

    @extend_schema(request=MoveSerializer, responses=MovedSerializer)
    @action(detail=False, methods=["post"])
    def move(self, request: Request, **address: Any) -> Response:
        """Move rows to another split."""
        target, data = self.parent(), self.valid(MoveSerializer)
        return Response(
            {"moved": splitting.move_rows(self.actor, target, self.chosen(target, data["rows"]), data["split"])}
        )

    @extend_schema(request=DrawSerializer, parameters=[WAIT], responses={200: MovedSerializer, 202: JobSerializer})
    @action(detail=False, methods=["post"])
    def draw(self, request: Request, **address: Any) -> Response:
        """Fill a sealed split by a seeded draw, stratified by reference label."""
        seconds = patience(request)
        job = splitting.start_draw(self.actor, self.parent(), **self.valid(DrawSerializer))
        if still_open(job, seconds):
            return Response(JobSerializer(job).data, 202)
        return Response({"moved": job.result["rows"]})


class FrozenRows(mixins.ListModelMixin, InSet):
    """A set version's rows with their labels. Rows that are withheld from you are left out."""

    model = FrozenRow
    serializer_class = LabelledSerializer
    filterset_fields = ["split", "reference"]

    def rows(self) -> QuerySet:
        target = self.parent()
        self.door = Door(self.actor, target.rubric)
        version = get_object_or_404(target.versions, number=self.kwargs["number"])
        return self.door.admit(version.rows.order_by("id"), "entry__").prefetch_related("item", "sample")

    def prepare(self, rows: list[Any]) -> list[Any]:
        shown = reading.with_frozen_labels(rows)
        self.door.note({Shown.LABELS: reading.of_others(self.door, shown)})
        return shown


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("change", str, enum=list(comparing.CHANGES))]))
class ChangedRows(mixins.ListModelMixin, InSet):
    """The rows that differ from an older version, with their labels. Rows that are withheld from you are left out."""

    model = FrozenRow
    serializer_class = ChangedRowSerializer
    parameters = ("change",)

    def rows(self) -> QuerySet:
        target = self.parent()
        self.door = Door(self.actor, target.rubric)
        self.older, newer = (get_object_or_404(target.versions, number=self.kwargs[key]) for key in ("older", "number"))
        return comparing.changed_rows(self.door, self.older, newer, self.request.query_params.get("change", ""))

    def prepare(self, rows: list[Any]) -> list[Any]:
        return comparing.with_earlier(self.door, self.older, rows)
