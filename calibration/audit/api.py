from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_serializer
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.audit import certificates, erasure, overview, timeline
from calibration.audit.exporting import Export
from calibration.audit.models import Erasure
from calibration.decisions.models import Decision
from calibration.decisions.standing import State
from calibration.exports.writers import FORMATS
from calibration.records.api import OfJudge
from calibration.stats.bars import USES
from labelling.sets.models import Entry
from registry.history.api import CheckpointSerializer
from registry.history.filters import EventFilter
from registry.history.models import Event
from registry.judges.models import Judge
from registry.teams.roles import Can
from registry.web.api import PieceSerializer, Strict, TeamEndpoint, one_of


class Single(TeamEndpoint):
    """Its address gives one thing, and no list."""

    pagination_class = None
    filter_backends = ()

    def asked(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        given = serializer(data=self.request.query_params.dict())
        given.is_valid(raise_exception=True)
        return given.validated_data


class AnyAccept(TeamEndpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The reply is a file, whatever the client accepts. Errors are JSON."""
        return super().perform_content_negotiation(request, force=True)


class AuditedStandingSerializer(serializers.Serializer):
    state = serializers.ChoiceField(State.choices)
    reasons = serializers.ListField(child=serializers.CharField())
    use = serializers.CharField(source="decision.use", default=None, allow_null=True)
    decision = serializers.IntegerField(source="decision.pk", default=None, allow_null=True)
    decided_by = serializers.CharField(source="decision.author", default=None, allow_null=True)
    ends = serializers.CharField(source="decision.ends", default=None, allow_null=True)
    calibration = serializers.IntegerField(source="record.calibration.number", default=None, allow_null=True)
    provisional = serializers.BooleanField(source="record.provisional", default=None, allow_null=True)
    figures = serializers.DictField(source="record.summary.figures", default=None, allow_null=True)


class ConcernSerializer(serializers.Serializer):
    topic = serializers.ChoiceField(overview.Topic.choices)
    text = serializers.CharField()
    page = serializers.CharField()


class AuditedJudgeSerializer(serializers.Serializer):
    project = serializers.CharField(source="judge.project.slug")
    judge = serializers.CharField(source="judge.slug")
    archived = serializers.BooleanField(source="judge.archived")
    version = serializers.IntegerField(source="version.number")
    standing = AuditedStandingSerializer()
    concerns = ConcernSerializer(many=True)


class Audit(mixins.ListModelMixin, TeamEndpoint):
    """Every judge of the team, with the standing of its version in use, and what deserves a look."""

    model = Judge
    serializer_class = AuditedJudgeSerializer

    def rows(self) -> QuerySet:
        return overview.judges_of([self.actor.team])

    def prepare(self, rows: list[Any]) -> list[Any]:
        return overview.overview(rows, [self.actor])


class TimelineEntrySerializer(serializers.Serializer):
    number = serializers.IntegerField(source="event.number")
    kind = serializers.CharField(source="event.kind")
    at = serializers.DateTimeField(source="event.at")
    hash = serializers.CharField(source="event.hash")
    sentence = serializers.CharField()
    remark = serializers.CharField(help_text="A version's note, a decision's reason or a record's finding.")
    page = serializers.CharField()
    changes = serializers.DictField(child=PieceSerializer(many=True), allow_null=True)


class _JudgeEvents(OfJudge):
    model = Event
    filterset_class = EventFilter

    def rows(self) -> QuerySet:
        return timeline.events_about(self.judge(), self.request.query_params.get("topic", ""))


class Timeline(mixins.ListModelMixin, _JudgeEvents):
    """The history of a judge and of its rubric, bars and sets, newest first."""

    serializer_class = TimelineEntrySerializer

    def prepare(self, rows: list[Any]) -> list[Any]:
        return timeline.tell(self.actor, self.judge(), rows)


class TimelineExport(AnyAccept, _JudgeEvents):
    """The timeline as a file, oldest first. It takes the timeline's filters."""

    lookup_field = "kind"
    lookup_value_converter = "str"

    @extend_schema(
        filters=True,
        parameters=[OpenApiParameter("kind", str, "path", enum=list(FORMATS))],
        responses={(200, each.content_type.split(";")[0]): OpenApiTypes.BINARY for each in FORMATS.values()},
    )
    def retrieve(self, request: Request, kind: str, **address: Any) -> StreamingHttpResponse:
        if kind not in FORMATS:
            raise serializers.ValidationError({"kind": [f"Choose from: {', '.join(FORMATS)}."]})
        return timeline.export_timeline(self.actor, self.judge(), self.filter_queryset(self.rows()), kind)


class MomentQuerySerializer(Strict):
    at = serializers.DateTimeField(
        default=timezone.now,
        help_text="UTC, unless it says otherwise. Default: now.",
        error_messages={"invalid": "Give a time such as 2026-01-31T09:30:00Z. In an address, write + as %2B."},
    )
    use = serializers.ChoiceField(list(USES), required=False, help_text="Default: each use that was decided on.")


@extend_schema_serializer(many=False)
class MomentSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    version = serializers.IntegerField(source="version.number", default=None, allow_null=True)
    standings = AuditedStandingSerializer(many=True)


class AsOf(Single, OfJudge):
    """The version that was in use at a moment, and its standing then. No gate answer is logged."""

    @extend_schema(parameters=[MomentQuerySerializer], responses=MomentSerializer)
    def list(self, request: Request, **address: Any) -> Response:
        moment = timeline.as_of(self.actor, self.judge(), **self.asked(MomentQuerySerializer))
        return Response(MomentSerializer(moment).data)


class CertificateSerializer(serializers.Serializer):
    decision = serializers.CharField()
    reason = serializers.CharField(source="decision.reason")
    decided_by = serializers.CharField(source="decision.author")
    decided = serializers.DateTimeField(source="decision.at")
    ends = serializers.CharField(source="decision.ends")
    scope = serializers.DictField(source="decision.scope")
    version = serializers.IntegerField(source="version.number")
    fingerprint = serializers.CharField(source="version.fingerprint")
    method = serializers.DictField(source="version.method.describe", child=serializers.CharField())
    calibration = serializers.IntegerField(source="calibration.number", default=None, allow_null=True)
    provisional = serializers.BooleanField(source="record.provisional", default=None, allow_null=True)
    set_digest = serializers.CharField(source="calibration.set_version.rows_digest", default=None, allow_null=True)
    provenance = serializers.DictField(default=None, allow_null=True)
    figures = serializers.DictField(source="record.result.figures", default=None, allow_null=True)
    bar_fixed = serializers.DateTimeField(source="calibration.bar_version.event.at", default=None, allow_null=True)
    conditions = serializers.ListField(child=serializers.DictField(), default=list)
    references = serializers.ListField(child=serializers.CharField())
    concerns = ConcernSerializer(many=True)
    now = AuditedStandingSerializer()
    checkpoint = CheckpointSerializer()


class Certificates(OfJudge):
    """All that one decision rests on, with a checkpoint that ends at it."""

    model = Decision
    serializer_class = CertificateSerializer
    lookup_value_converter = "int"

    def retrieve(self, request: Request, pk: int, **address: Any) -> Response:
        judge = self.judge()
        decision = get_object_or_404(certificates.decisions_of(judge), pk=pk)
        shown = certificates.certificate_of(self.actor, judge, decision)
        links = [str(link.calibration.judge_version) for link in shown.get("links", ())]
        return self.reply(shown | {"checkpoint": certificates.checkpoint_at(judge, decision), "references": links})


class BundleQuerySerializer(Strict):
    text = serializers.BooleanField(default=True, help_text="False leaves out items' text, notes, prompts and replies.")


class Evidence(AnyAccept, Single):
    """The team's evidence bundle. 400 where any row is withheld from you: use a token that acts as auditor."""

    @extend_schema(parameters=[BundleQuerySerializer], responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def list(self, request: Request, **address: Any) -> StreamingHttpResponse:
        return Export(self.actor, self.asked(BundleQuerySerializer)["text"]).response()


class ErasureSerializer(Strict):
    row = serializers.IntegerField(write_only=True, max_value=2**62, help_text="The id of a set's row that holds it.")
    reason = serializers.CharField(max_length=erasure.LONGEST_REASON)
    item = serializers.IntegerField(source="origin", read_only=True)
    texts = serializers.IntegerField(read_only=True, help_text="How many texts went, with those that quoted the item.")
    entry = serializers.IntegerField(source="event.number", read_only=True)
    at = serializers.DateTimeField(source="event.at", read_only=True)
    by = serializers.CharField(source="event.actor", read_only=True)


class Erasures(mixins.ListModelMixin, TeamEndpoint):
    """Erase an item's text for good, with the prompts, replies and notes that quote it. For owners."""

    model = Erasure
    serializer_class = ErasureSerializer
    to_write = Can.MANAGE

    def rows(self) -> QuerySet:
        return self.project.erasures.select_related("event__actor").order_by("-id")

    def create(self, request: Request, **address: Any) -> Response:
        given = self.valid()
        entry = one_of(Entry.objects.filter(set__project=self.project), "row", pk=given["row"])
        return self.reply(erasure.erase_item(self.actor, entry.item, given["reason"]), 201)
