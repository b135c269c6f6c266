from typing import Any

import django_filters
import orjson
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.decisions import conditions, gate, services
from calibration.decisions.models import Decision, GateAnswer
from calibration.decisions.standing import State
from calibration.records.api import OfJudge, OfRecord
from calibration.records.discretion import require_figures
from calibration.records.models import Record
from calibration.review import attempts
from calibration.review.explaining import reading_of
from calibration.runs.api import JudgeFileSerializer, read_judge_file
from calibration.stats.bars import USES
from registry.errors import Refused
from registry.teams.roles import Can
from registry.web.api import Listed, Strict, TeamEndpoint, one_of, version_of


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=services.LONGEST_REASON, **options)


def _words(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class DecisionRequestSerializer(Strict):
    kind = serializers.ChoiceField(Decision.Kind.choices)
    calibration = serializers.IntegerField(
        required=False, min_value=1, help_text="Not for revoking. Its bar gives the use."
    )
    version = serializers.IntegerField(
        required=False, min_value=1, help_text="For revoking. By default, the one in use."
    )
    reason = _text(default="", allow_blank=True)
    ends = serializers.DateField(required=False, help_text="By default an approval holds for 90 days.")
    slices = serializers.DictField(
        child=_words(), required=False, help_text="By default, all that the record measured."
    )
    tolerated = serializers.FloatField(
        required=False, help_text="0.05, 0.1 or 0.2: picks a certified confidence threshold."
    )
    to_person = _text(required=False, allow_blank=True)
    person_checks = _words(required=False, help_text="The keys of the hard safety rules that a person checks.")


class DecisionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Decision.Kind.choices)
    version = serializers.IntegerField(source="judge_version.number")
    calibration = serializers.IntegerField(source="record.calibration.number", allow_null=True)
    use = serializers.CharField()
    author = serializers.CharField(source="event.actor")
    at = serializers.DateTimeField(source="event.at")
    reason = serializers.CharField()
    ends = serializers.CharField()
    scope = serializers.DictField()
    review = serializers.DictField()
    proposed = serializers.BooleanField(help_text="It counts only once a second person confirms it.")
    proposal = serializers.IntegerField(source="proposal_id", allow_null=True)


class Decisions(OfJudge, Listed):
    model = Decision
    serializer_class = DecisionSerializer
    lookup_value_converter = "int"

    def rows(self) -> QuerySet:
        found = Decision.objects.filter(judge_version__judge=self.judge()).order_by("-id")
        return found.select_related("event__actor", "judge_version", "record__calibration").defer("record__result_json")

    @extend_schema(request=DecisionRequestSerializer)
    def create(self, request: Request, **address: Any) -> Response:
        judge, data = self.judge(), self.valid(DecisionRequestSerializer)
        kind, number, version = data.pop("kind"), data.pop("calibration", 0), data.pop("version", None)
        if kind == Decision.Kind.REVOKE:
            return self.reply(
                services.revoke(self.actor, version_of(judge, "version", version or judge.live), data["reason"]), 201
            )
        record = one_of(Record.objects.filter(calibration__judge=judge), "calibration", calibration__number=number)
        if version not in (None, record.calibration.judge_version.number):
            raise Refused(f"That calibration measured version {record.calibration.judge_version.number}.", "version")
        if kind == Decision.Kind.REJECT:
            return self.reply(services.reject(self.actor, record, data["reason"]), 201)
        return self.reply(services.grant(self.actor, record, kind, **data), 201)

    @extend_schema(request=None, responses={201: DecisionSerializer})
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, **address: Any) -> Response:
        """Confirm somebody else's proposal, as the second person."""
        return self.reply(services.confirm(self.actor, self.get_object()), 201)


@extend_schema_serializer(many=False)
class ReadinessSerializer(serializers.Serializer):
    conditions = serializers.ListField(child=serializers.DictField(), help_text="The bar's conditions on review.")
    obstacles = _words(help_text="Empty where the record can be approved.")
    loosenings = _words()
    versions_tried = serializers.IntegerField()
    replaced_verdicts = serializers.IntegerField(help_text="Rows whose imported verdict took the place of another.")


class Readiness(OfRecord):
    serializer_class = ReadinessSerializer
    pagination_class = None

    def list(self, request: Request, **address: Any) -> Response:
        """What stands between a record and its approval, and what came before it."""
        self.open_record()
        require_figures(self.actor, self.record.calibration)
        record, review = self.record, conditions.review_conditions(self.record, reading_of(self.record))
        found = {
            "conditions": review,
            "obstacles": conditions.obstacles_to_any_grant(record) + conditions.obstacles_to_approval(record, review),
            "loosenings": attempts.loosenings(record.calibration),
            "replaced_verdicts": attempts.replaced_verdicts(record),
            "versions_tried": attempts.versions_tried(record.calibration),
        }
        return Response(found)


class ScopeChangeSerializer(Strict):
    reason = _text(source="text")
    judge = serializers.CharField(required=False, write_only=True, help_text="A slug. By default, every judge.")


class ScopeChanges(TeamEndpoint):
    serializer_class = ScopeChangeSerializer

    def create(self, request: Request, **address: Any) -> Response:
        """Declare that the product's scope has changed. Approvals go stale."""
        data = self.valid()
        judge = one_of(self.project.judges.all(), "judge", slug=data["judge"]) if "judge" in data else None
        return self.reply(services.declare_scope_change(self.actor, self.project, data["text"], judge), 201)


@extend_schema_serializer(many=False)
class PolicySerializer(Strict):
    second_person = serializers.BooleanField(help_text="Whether approvals and overrides need a second person.")


class Policies(TeamEndpoint):
    serializer_class = PolicySerializer
    pagination_class = None
    to_write = Can.MANAGE

    def list(self, request: Request, **address: Any) -> Response:
        return Response({"second_person": services.needs_second_person(self.actor.team)})

    @extend_schema(responses={200: PolicySerializer})
    def create(self, request: Request, **address: Any) -> Response:
        services.set_policy(self.actor, **self.valid())
        return self.list(request)


class ProjectQuestionSerializer(Strict):
    use = serializers.ChoiceField(list(USES), default="release")
    slice = serializers.ListField(
        child=serializers.RegexField("=", max_length=500), default=list, help_text="As `language=de`."
    )
    allow_override = serializers.BooleanField(default=False)
    release = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="Such as a commit. It is logged."
    )


class QuestionSerializer(ProjectQuestionSerializer):
    version = serializers.IntegerField(
        required=False, min_value=1, max_value=10**9, help_text="By default, the one in use."
    )
    fingerprint = serializers.CharField(required=False, max_length=64)


class GateAnswerSerializer(serializers.Serializer):
    judge = serializers.CharField()
    version = serializers.IntegerField(allow_null=True)
    fingerprint = serializers.CharField(allow_null=True)
    trusted = serializers.BooleanField()
    state = serializers.ChoiceField(State.choices)
    reasons = _words()
    provisional = serializers.BooleanField(allow_null=True)
    calibration = serializers.IntegerField(allow_null=True)
    record = serializers.CharField(allow_null=True)
    decision = serializers.IntegerField(allow_null=True)
    ends = serializers.CharField(allow_null=True)
    confidence_threshold = serializers.JSONField(allow_null=True)
    scope = serializers.DictField(allow_null=True)
    asked = serializers.DictField()
    caller = serializers.CharField()
    caller_id = serializers.IntegerField()
    judge_id = serializers.IntegerField()
    at = serializers.DateTimeField()
    checkpoint = serializers.DictField(help_text="The head of the team's history, signed.")


@extend_schema_serializer(many=False)
class JudgeAnswerSerializer(GateAnswerSerializer):
    pass


@extend_schema_serializer(many=False)
class ProjectAnswerSerializer(serializers.Serializer):
    trusted = serializers.BooleanField()
    reasons = _words()
    judges = GateAnswerSerializer(many=True)


class Asking(TeamEndpoint):
    pagination_class = None
    to_write = Can.READ

    def question(self, serializer: type[Strict]) -> gate.Question:
        asked = serializer(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        data = dict(asked.validated_data)
        return gate.Question(slices=[each.partition("=")[::2] for each in data.pop("slice")], **data)


class ProjectGate(Asking):
    serializer_class = ProjectAnswerSerializer

    @extend_schema(operation_id="gate_project", parameters=[ProjectQuestionSerializer])
    def list(self, request: Request, **address: Any) -> Response:
        """May the verdicts of all the project's judges be believed?"""
        return Response(gate.ask_about_project(self.actor, self.project, self.question(ProjectQuestionSerializer)))


class JudgeGate(OfJudge, Asking):
    serializer_class = JudgeAnswerSerializer

    @extend_schema(operation_id="gate_judge", parameters=[QuestionSerializer])
    def list(self, request: Request, **address: Any) -> Response:
        """May this judge's verdicts be believed? The status is 200 either way: read `trusted`."""
        return Response(gate.ask_about_judge(self.actor, self.judge(), self.question(QuestionSerializer)))

    @extend_schema(
        request=JudgeFileSerializer, parameters=[ProjectQuestionSerializer], responses={200: GateAnswerSerializer}
    )
    def create(self, request: Request, **address: Any) -> Response:
        """The same, for the judge file that ships."""
        judge, file = self.judge(), read_judge_file(self.valid(JudgeFileSerializer))
        return Response(gate.ask_about_judge(self.actor, judge, self.question(ProjectQuestionSerializer), file))


class GateAnswerFilter(django_filters.FilterSet):
    judge = django_filters.CharFilter("judge__slug")
    release = django_filters.CharFilter()


class GateAnswers(TeamEndpoint):
    """What the gate has answered, newest first."""

    model = GateAnswer
    serializer_class = GateAnswerSerializer
    filterset_class = GateAnswerFilter

    def rows(self) -> QuerySet:
        return GateAnswer.objects.filter(judge__project=self.project).order_by("-id")

    def list(self, request: Request, **address: Any) -> Response:
        # Each is stored just as it was given.
        bodies = self.paginate_queryset(self.filter_queryset(self.rows()).values_list("body", flat=True))
        return self.get_paginated_response([orjson.loads(body) for body in bodies or ()])
