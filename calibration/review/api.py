from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.records import reading
from calibration.records.api import OfRecord
from calibration.records.models import DISAGREEMENTS, RecordRow
from calibration.records.serializers import CalibrationSummarySerializer
from calibration.review import causes, comparing, reruns, suggesting
from calibration.review.choosing import calibrations_named
from calibration.review.models import Cause, Suggestion
from labelling.exposure.models import Shown
from registry.errors import Refused
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.judges.api import JudgeVersionSerializer
from registry.rubrics.services import LONGEST_TEXT
from registry.teams.roles import Can
from registry.web.api import ChangesSerializer, Strict, TeamEndpoint, one_of


class CauseSerializer(Strict):
    kind = serializers.ChoiceField(Cause.Kind.choices)
    note = serializers.CharField(default="", allow_blank=True, max_length=causes.LONGEST_NOTE)
    accepted = serializers.BooleanField(default=False, help_text="A judge error that the team knowingly lives with.")
    said_to_reproduce = serializers.BooleanField(default=False, help_text="The team's word, for an external judge.")
    author = serializers.CharField(source="event.actor", read_only=True)


class CauseRequestSerializer(CauseSerializer):
    rows = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62), max_length=1000)
    right_label = serializers.CharField(default="", help_text="For a label error. By default, what the judge said.")


class DisagreementSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The id of the record's row.")
    key = serializers.CharField(source="row.item.key")
    kind = serializers.CharField()
    to_read = serializers.BooleanField(help_text="Past 50, only a random 50 need a cause.")
    cause = CauseSerializer(allow_null=True)
    reruns = serializers.ListField(child=serializers.CharField(), help_text="What each rerun said.")


class Disagreements(mixins.ListModelMixin, OfRecord):
    """A record's disagreements with their causes, false passes first."""

    model = RecordRow
    serializer_class = DisagreementSerializer
    lookup_value_converter = "int"

    def rows(self) -> QuerySet:
        self.open_record()
        return reading.rows_of(self.door, self.record).filter(kind__in=DISAGREEMENTS)

    def prepare(self, rows: list[Any]) -> list[Any]:
        given, again = causes.causes_of(self.record, rows), reruns.rerun_values(self.record, rows)
        required = causes.to_read(self.record)
        for row in rows:
            row.cause, row.reruns, row.to_read = given.get(row.pk), again.get(row.row.item_id, []), row in required
        self.door.note(dict.fromkeys(Shown, frozenset(row.row.item.origin for row in rows)))
        return rows

    @extend_schema(request=CauseRequestSerializer, responses={204: None})
    def create(self, request: Request, **address: Any) -> Response:
        """Give rows a cause."""
        self.open_record()
        data = self.valid(CauseRequestSerializer)
        causes.give_cause(self.actor, self.record, data.pop("rows"), **data)
        return Response(status=204)

    @extend_schema(request=None, parameters=[WAIT], responses={200: DisagreementSerializer, 202: JobSerializer})
    @action(detail=True, methods=["post"])
    def rerun(self, request: Request, **address: Any) -> Response:
        """Judge the row again, to see whether its verdict reproduces."""
        row, seconds = self.get_object(), patience(request)
        job = reruns.start_rerun(self.actor, self.record, row)
        return Response(JobSerializer(job).data, 202) if still_open(job, seconds) else self.reply(row)


class SuggestionRequestSerializer(Strict):
    connection = serializers.CharField(help_text="The connection's slug.")
    model = serializers.CharField(max_length=200)


class SuggestionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    job = JobSerializer()
    draft = serializers.DictField(help_text="`part`, its new `text`, and an `explanation`. Empty until it is ready.")


class AcceptSerializer(Strict):
    text = serializers.CharField(required=False, max_length=LONGEST_TEXT, help_text="By default, the draft's.")
    same_meaning = serializers.BooleanField(default=False, help_text="Carry the labels over to the new wording.")


class Suggestions(mixins.RetrieveModelMixin, OfRecord):
    model = Suggestion
    serializer_class = SuggestionSerializer
    lookup_value_converter = "int"
    to_read = Can.EDIT

    def rows(self) -> QuerySet:
        self.open_record()
        return self.record.suggestions.all()

    @extend_schema(
        request=SuggestionRequestSerializer,
        parameters=[WAIT],
        responses=dict.fromkeys([201, 202], SuggestionSerializer),
    )
    def create(self, request: Request, **address: Any) -> Response:
        """Have a model draft one change to the rubric, from the development disagreements."""
        self.open_record()
        data, seconds = self.valid(SuggestionRequestSerializer), patience(request)
        connection = one_of(self.actor.team.connections.filter(archived=False), "connection", slug=data["connection"])
        asked = suggesting.ask_for_suggestion(self.actor, self.record, connection, data["model"])
        status = 202 if still_open(asked.job, seconds) else 201
        return self.reply(self.rows().get(pk=asked.pk), status)

    @extend_schema(request=AcceptSerializer, responses={201: JudgeVersionSerializer})
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, **address: Any) -> Response:
        """Save the draft as a new version of the rubric, and of the judge."""
        found = self.get_object()
        data = {"text": found.draft.get("text", "")} | self.valid(AcceptSerializer)
        return Response(JudgeVersionSerializer(suggesting.accept_suggestion(self.actor, found, **data)).data, 201)


class ComparedSerializer(Strict):
    c = serializers.ListField(child=serializers.CharField(), help_text="Calibrations, each as `judge:number`.")


class PairSerializer(ChangesSerializer):
    finding = serializers.CharField()
    remarks = serializers.ListField(child=serializers.CharField())
    shared = serializers.IntegerField()
    fixed = serializers.IntegerField(source="fixed_count")
    broken = serializers.IntegerField(source="broken_count")
    p_value = serializers.FloatField(help_text="Exact McNemar.")


@extend_schema_serializer(many=False)
class ComparisonSerializer(serializers.Serializer):
    calibrations = CalibrationSummarySerializer(many=True)
    pair = PairSerializer(allow_null=True, help_text="Where there are two.")


class Comparisons(TeamEndpoint):
    serializer_class = ComparisonSerializer
    pagination_class = None

    @extend_schema(parameters=[ComparedSerializer])
    def list(self, request: Request, **address: Any) -> Response:
        chosen = calibrations_named(self.actor, self.project, request.query_params.getlist("c"))
        if len(chosen) < 2:
            raise Refused("Name two calibrations or more.", "c")
        return self.reply({"calibrations": chosen, "pair": comparing.compare(*chosen) if len(chosen) == 2 else None})
