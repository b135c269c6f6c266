from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.production.api import InProduction, OfVersionSerializer
from calibration.production.copying import edit_row
from calibration.production.erasing import erase_row
from calibration.production.models import ProductionRow, Review
from calibration.production.rows import files, judging, receiving, reviewing
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.teams.access import require
from registry.teams.roles import Can
from registry.web.api import Listed, Strict


class ObjectionSerializer(Strict):
    label = serializers.CharField(help_text="The right label.")  # type: ignore[assignment]
    why = serializers.CharField()


class CaseSerializer(OfVersionSerializer):
    item = serializers.DictField(help_text="Named fields: text, a conversation or a list of passages.")
    verdict = serializers.CharField(required=False, help_text="A label, “cannot judge” or “(error)”.")
    reasoning = serializers.CharField(required=False, allow_blank=True)
    confidence = serializers.JSONField(required=False, help_text="From 0 to 1, or low, medium or high.")
    slices = serializers.DictField(child=serializers.CharField(), required=False)
    time = serializers.CharField(required=False, help_text="ISO 8601. By default, now.")
    trace_id = serializers.CharField(required=False)
    link = serializers.CharField(required=False)


class SentRowSerializer(CaseSerializer):
    """For the schema. `checking.Checker` does the checking."""

    id = serializers.CharField(required=False, help_text="By default, a digest of the item, time and trace id.")
    served_model = serializers.CharField(required=False, help_text="A change makes the approval stale.")
    override = ObjectionSerializer(required=False, help_text="A person overrode the verdict. It becomes a flag.")


@extend_schema_field(SentRowSerializer(many=True))
class SentRows(serializers.Field):
    def to_internal_value(self, data: Any) -> list[Any]:
        if not isinstance(data, list):
            raise serializers.ValidationError("Give a list of rows.")
        return data


class BatchSerializer(OfVersionSerializer):
    rows = SentRows()


class ReceiptSerializer(serializers.Serializer):
    stored = serializers.IntegerField()
    repeated = serializers.IntegerField(help_text="Rows that were here already.")
    to_review = serializers.IntegerField()
    to_judge = serializers.IntegerField(help_text="Rows with no verdict, which are now judged here.")
    flags = serializers.IntegerField()


class VerdictFileSerializer(OfVersionSerializer):
    file = serializers.FileField()
    verdict = serializers.CharField(required=False, help_text="The verdict's column, where it has another name.")
    slices = serializers.ListField(child=serializers.CharField(), required=False)
    ignore = serializers.ListField(child=serializers.CharField(), required=False)


class RowTextSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    item = serializers.DictField(source="fields")
    slices = serializers.DictField()
    edited = serializers.BooleanField(read_only=True)


class RowEditSerializer(Strict):
    item = serializers.DictField(required=False, help_text="Takes the place of the whole item, for good.")
    slices = serializers.DictField(required=False)


class ProductionRowSerializer(RowTextSerializer):
    key = serializers.CharField(help_text="The sender's id for it.")
    version = serializers.IntegerField(source="version.number")
    time = serializers.DateTimeField(source="at")
    outcome = serializers.CharField()
    verdict = serializers.CharField(source="value")
    confidence = serializers.JSONField(source="answer.confidence", allow_null=True)
    reasoning = serializers.SerializerMethodField()
    trace_id = serializers.CharField()
    link = serializers.CharField()
    route = serializers.CharField(help_text="Why it goes to a person. Empty if it doesn't.")
    reviewed = serializers.BooleanField()
    elsewhere = serializers.BooleanField()

    def get_reasoning(self, row: ProductionRow) -> str:
        return row.reasoning or ""


class ErasedRowsSerializer(serializers.Serializer):
    rows = serializers.IntegerField()


class RowOpinionSerializer(Strict):
    opinion = serializers.ChoiceField(Review.Opinion.choices)


class ProductionRows(InProduction, Listed):
    """Production verdicts, newest first. Reading one rules out your blind label on its text."""

    model = ProductionRow
    serializer_class = ProductionRowSerializer
    filterset_class = reviewing.RowFilter
    to_read, to_write = Can.ENTER, Can.REVIEW
    open_to_senders = ("create",)

    def rows(self) -> QuerySet:
        return reviewing.newest_first(self.window)

    def prepare(self, rows: Any) -> Any:
        return self.window.show(rows)

    @extend_schema(request=BatchSerializer, responses={200: ReceiptSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        """Send up to 5,000 rows. Those sent before are skipped, and one bad row refuses them all."""
        receiving.require_sender(self.actor, judge := self.judge())
        return Response(receiving.receive(self.actor, judge, **self.valid(BatchSerializer)))

    @extend_schema(request=RowEditSerializer, responses=RowTextSerializer)
    def partial_update(self, request: Request, **address: Any) -> Response:
        """Edit private data out. The judge's reasoning goes too."""
        edit_row(self.actor, row := self.get_object(), **self.valid(RowEditSerializer))
        return Response(RowTextSerializer(row).data)

    @extend_schema(request=None, responses=ErasedRowsSerializer)
    @action(detail=True, methods=["post"])
    def erase(self, request: Request, **address: Any) -> Response:
        """Erase a text that never became an item, in every row that holds it. Owners only."""
        require(self.actor, Can.MANAGE)
        return Response({"rows": erase_row(self.actor, self.get_object())})

    @extend_schema(request=RowOpinionSerializer)
    @action(detail=True, methods=["post"])
    def review(self, request: Request, **address: Any) -> Response:
        reviewing.review(self.actor, row := self.get_object(), **self.valid(RowOpinionSerializer))
        return self.reply(row)

    @extend_schema(request=VerdictFileSerializer, responses=dict.fromkeys([200, 202], JobSerializer), parameters=[WAIT])
    @action(detail=False, methods=["post"], parser_classes=[MultiPartParser])
    def file(self, request: Request, **address: Any) -> Response:
        """Import a file. The job's result is a batch's receipt."""
        require(self.actor, Can.EDIT)
        self.judge()
        seconds, data = patience(request), self.valid(VerdictFileSerializer)
        job = files.start_import(self.actor, self.judge_version(data), **data)
        status = 202 if still_open(job, seconds) else 200
        job.refresh_from_db()
        return Response(JobSerializer(job).data, status)

    @extend_schema(request=None, responses={202: JobSerializer(many=True)})
    @action(detail=False, methods=["post"], pagination_class=None, filterset_class=None)
    def resume(self, request: Request, **address: Any) -> Response:
        """Go on judging the rows that still have no verdict."""
        return Response(JobSerializer(judging.resume_judging(self.actor, self.judge()), many=True).data, 202)
