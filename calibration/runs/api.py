from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.runs import trials
from calibration.runs.judge_files import FORMAT, JudgeFile, file_of, register_file
from calibration.runs.models import Trial
from registry.history.versions import LONGEST_NOTE
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.jobs.services import wait_for
from registry.judges.api import MethodField, connection_named
from registry.rubrics.api import NewRubricSerializer
from registry.teams.roles import Can
from registry.web.api import Strict, TeamEndpoint, one_of


class JudgeFileSerializer(Strict):
    format = serializers.ChoiceField([FORMAT])
    judge = serializers.CharField(help_text="The judge's name.")
    version = serializers.IntegerField(required=False, help_text="For people. It is not read.")
    fingerprint = serializers.CharField(required=False, help_text="For people. The server works out its own.")
    rubric = NewRubricSerializer()
    method = MethodField()
    request = serializers.DictField(required=False, allow_null=True, help_text="What is sent, with `{{placeholders}}`.")
    note = serializers.CharField(max_length=LONGEST_NOTE, default="Registered from a file.", write_only=True)


def read_judge_file(data: dict[str, Any]) -> JudgeFile:
    rubric = data["rubric"]
    stated = data.get("request"), data.get("fingerprint", "")
    return JudgeFile(data["judge"], rubric["name"], rubric["scale"], rubric["wording"], data["method"], *stated)


class JudgeFiles(TeamEndpoint):
    serializer_class = JudgeFileSerializer

    @extend_schema(responses={200: JudgeFileSerializer, 201: JudgeFileSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        """Register the version that a file describes. The reply is its file: 201 if it is new, else 200."""
        data = self.valid()
        version, created = register_file(self.actor, self.project, read_judge_file(data), data["note"])
        return Response(file_of(version), 201 if created else 200)


class VersionFiles(TeamEndpoint):
    serializer_class = JudgeFileSerializer
    lookup_field = "number"
    lookup_value_converter = "int"

    def retrieve(self, request: Request, slug: str, number: int, **address: Any) -> Response:
        """A judge version as a file, with the exact request that it sends."""
        judge = get_object_or_404(self.project.judges, slug=slug)
        return Response(file_of(get_object_or_404(judge.versions, number=number)))


class TrialRequestSerializer(Strict):
    rubric = serializers.CharField(help_text="The rubric's slug.")
    method = MethodField()
    connection = serializers.CharField(required=False, help_text="By default, the team's first to that provider.")


class TrialResultSerializer(serializers.Serializer):
    key = serializers.CharField(source="entry.item.key")
    reference = serializers.CharField(source="entry.reference")
    outcome = serializers.CharField()
    value = serializers.CharField()
    cost = serializers.FloatField(allow_null=True)
    details = serializers.DictField(source="private", help_text="The request, the raw reply and what was read from it.")


class TrialSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    job = JobSerializer()
    results = TrialResultSerializer(source="shown", many=True)


class Trials(TeamEndpoint):
    """Try a method on a few development rows. A trial makes no record, and is kept for an hour."""

    model = Trial
    serializer_class = TrialSerializer
    lookup_value_converter = "int"
    to_read = Can.EDIT

    def rows(self) -> QuerySet:
        return Trial.objects.filter(actor=self.actor, job__project=self.project)

    def prepare(self, rows: list[Any]) -> list[Any]:
        for trial in rows:
            trial.shown = trials.results_of(self.actor, trial)
        return rows

    @extend_schema(parameters=[WAIT])
    def retrieve(self, request: Request, **address: Any) -> Response:
        wait_for(self.get_object().job, patience(request))
        return self.reply(self.get_object())

    @extend_schema(
        request=TrialRequestSerializer, parameters=[WAIT], responses=dict.fromkeys([201, 202], TrialSerializer)
    )
    def create(self, request: Request, **address: Any) -> Response:
        data, seconds = self.valid(TrialRequestSerializer), patience(request)
        rubric = one_of(self.project.rubrics.all(), "rubric", slug=data["rubric"])
        trial = trials.start_trial(self.actor, rubric, data["method"], connection_named(self.actor, data))
        status = 202 if still_open(trial.job, seconds) else 201
        return self.reply(self.rows().get(pk=trial.pk), status)


class ConnectionTestSerializer(Strict):
    model = serializers.CharField()


class ConnectionTests(TeamEndpoint):
    serializer_class = JobSerializer

    @extend_schema(
        request=ConnectionTestSerializer, parameters=[WAIT], responses=dict.fromkeys([200, 202], JobSerializer)
    )
    def create(self, request: Request, slug: str, **address: Any) -> Response:
        """Make one small call. A failure is a 400 that gives its cause."""
        connection, seconds = get_object_or_404(self.actor.team.connections, slug=slug), patience(request)
        job = trials.start_test(self.actor, self.project, connection, **self.valid(ConnectionTestSerializer))
        return self.reply(job, 202 if still_open(job, seconds) else 200)
