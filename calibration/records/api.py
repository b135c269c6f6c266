from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.bars.models import Bar
from calibration.records import reading, services, starting
from calibration.records.models import OUTCOMES, Calibration, Record, RecordRow
from calibration.stats.bars import PRESETS
from labelling.exposure.door import Door
from labelling.items.splits import Split
from labelling.sets.api import LabelledSerializer
from registry.errors import Refused
from registry.jobs.api import WAIT, JobSerializer, patience, still_open
from registry.jobs.models import Job
from registry.jobs.services import wait_for
from registry.judges.models import Judge
from registry.web.api import Listed, Strict, TeamEndpoint, one_of, version_of


class CalibrationRequestSerializer(Strict):
    version = serializers.IntegerField(min_value=1, required=False, help_text="Of the judge. By default, the newest.")
    set = serializers.CharField(help_text="The set's slug.")
    set_version = serializers.IntegerField(min_value=1, required=False, help_text="By default, the set as it stands.")
    split = serializers.ChoiceField(Split.choices, default=Split.DEVELOPMENT.value)
    bar = serializers.CharField(required=False, help_text="The bar's slug. Give this or `preset`.")
    bar_version = serializers.IntegerField(min_value=1, required=False, help_text="By default, the newest.")
    preset = serializers.ChoiceField(list(PRESETS), required=False)
    carry_over = serializers.BooleanField(
        default=False, help_text="Declare that labels under other wording still hold."
    )


class RecordSummarySerializer(serializers.Serializer):
    outcome = serializers.ChoiceField(list(OUTCOMES))
    finding = serializers.CharField(source="summary.finding")
    provisional = serializers.BooleanField(source="summary.provisional")
    tuned_rows = serializers.IntegerField(source="summary.tuned_rows")
    figures = serializers.DictField(source="summary.figures", help_text="The chief figures.")


class RecordSerializer(RecordSummarySerializer):
    assessment = serializers.DictField(help_text="Each condition of the bar, and how it came out.")
    result = serializers.DictField(help_text="All figures, as `judge-registry compare --json` prints them.")


class CalibrationSummarySerializer(serializers.Serializer):
    number = serializers.IntegerField()
    started = serializers.DateTimeField(source="event.at")
    author = serializers.CharField(source="event.actor")
    version = serializers.IntegerField(source="judge_version.number")
    fingerprint = serializers.CharField(source="judge_version.fingerprint")
    set = serializers.CharField(source="set_version.set.slug")
    set_version = serializers.IntegerField(source="set_version.number")
    split = serializers.ChoiceField(Split.choices)
    bar = serializers.CharField(source="bar_version.bar.slug")
    bar_version = serializers.IntegerField(source="bar_version.number")
    verdicts_may_predate_bar = serializers.BooleanField(source="run.imported")
    record = RecordSummarySerializer(allow_null=True, help_text="Null until the calibration is complete.")


class CalibrationSerializer(CalibrationSummarySerializer):
    record = RecordSerializer(allow_null=True, help_text="Null until the calibration is complete.")
    job = JobSerializer(allow_null=True)


class VerdictSerializer(serializers.Serializer):
    variant = serializers.CharField()
    repeat = serializers.IntegerField()
    attempt = serializers.IntegerField()
    outcome = serializers.CharField()
    value = serializers.CharField()
    score = serializers.FloatField(allow_null=True)
    confidence = serializers.FloatField(allow_null=True)
    band = serializers.CharField(help_text="A confidence that was given as a word.")
    details = serializers.DictField(source="private", help_text="The reasoning, and the raw reply where there is one.")


class RecordRowSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    outcome = serializers.CharField()
    value = serializers.CharField(help_text="The verdict that counts.")
    item = LabelledSerializer(source="row")
    verdicts = VerdictSerializer(source="calls", many=True)


class OfJudge(TeamEndpoint):
    def judge(self) -> Judge:
        return get_object_or_404(self.project.judges, slug=self.kwargs["slug"])


class OfRecord(OfJudge):
    def open_record(self) -> None:
        judge = self.judge()
        records = Record.objects.select_related("calibration__set_version__set").defer("result_json")
        self.record = get_object_or_404(records, calibration__judge=judge, calibration__number=self.kwargs["number"])
        self.door = Door(self.actor, judge.rubric)


class Calibrations(OfJudge, Listed):
    model = Calibration
    lookup_field = "number"
    lookup_value_converter = "int"
    filterset_fields = ["split"]

    def get_serializer_class(self) -> type[serializers.Serializer]:
        return CalibrationSummarySerializer if self.action == "list" else CalibrationSerializer

    def rows(self) -> QuerySet:
        return services.with_pins(self.judge().calibrations.order_by("-number"))

    def _when_ready(self, calibration: Calibration, seconds: int, status: int) -> Response:
        wait_for(job := services.job_of(calibration), seconds)
        fresh = self.rows().get(pk=calibration.pk)
        fresh.job = job
        return self.reply(fresh, status)

    @extend_schema(parameters=[WAIT])
    def retrieve(self, request: Request, *args: Any, **address: Any) -> Response:
        return self._when_ready(self.get_object(), patience(request), 200)

    @extend_schema(
        request=CalibrationRequestSerializer,
        parameters=[WAIT],
        responses={201: CalibrationSerializer, 202: JobSerializer},
    )
    def create(self, request: Request, **address: Any) -> Response:
        """Pin a bar and measure. The answer is 202 only while the set is still being frozen."""
        data, seconds = self.valid(CalibrationRequestSerializer), patience(request)
        rows = one_of(self.project.sets.all(), "set", slug=data["set"])
        started = starting.calibrate(
            self.actor,
            version_of(self.judge(), "version", data.get("version")),
            version_of(rows, "set_version", data["set_version"]) if "set_version" in data else rows,
            data["split"],
            self._bar(data),
            data["carry_over"],
        )
        if isinstance(started, Job):
            if still_open(started, seconds):
                return Response(JobSerializer(started).data, 202)
            started = self.rows().get(number=started.result["calibrations"][0])
        return self._when_ready(started, seconds, 201)

    def _bar(self, data: dict[str, Any]) -> Any:
        if ("bar" in data) == ("preset" in data):
            raise Refused("Give either a bar or a preset.", "bar")
        if "preset" in data:
            return PRESETS[data["preset"]]
        bar = one_of(Bar.objects.filter(project=self.project), "bar", slug=data["bar"])
        return version_of(bar, "bar_version", data.get("bar_version"))

    @extend_schema(request=None, parameters=[WAIT])
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, **address: Any) -> Response:
        """Go on with a calibration that was cancelled, or that failed."""
        calibration, seconds = self.get_object(), patience(request)
        services.resume(self.actor, calibration)
        return self._when_ready(calibration, seconds, 200)


class RecordRows(mixins.ListModelMixin, OfRecord):
    """A record's rows, false passes first. Rows that are withheld from you are left out."""

    model = RecordRow
    serializer_class = RecordRowSerializer
    filterset_class = reading.RowFilter

    def rows(self) -> QuerySet:
        self.open_record()
        return reading.rows_of(self.door, self.record)

    def prepare(self, rows: list[Any]) -> list[Any]:
        return reading.with_details(self.door, self.record, rows)
