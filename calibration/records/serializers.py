from typing import Any

from rest_framework import serializers

from calibration.records.models import OUTCOMES
from calibration.stats.bars import PRESETS
from labelling.items.splits import Split
from labelling.sets.row_api import LabelledSerializer
from registry.jobs.api import JobSerializer
from registry.web.api import Strict


class CapSerializer(Strict):
    cap = serializers.FloatField(
        default=None,
        allow_null=True,
        min_value=0.0001,
        max_value=10**6,
        help_text="The run pauses at so many US dollars.",
    )


class EstimateSerializer(serializers.Serializer):
    calls = serializers.IntegerField()
    cost = serializers.FloatField(allow_null=True, help_text="US dollars. Null where the price is unknown.")


class RowsRequestSerializer(Strict):
    version = serializers.IntegerField(min_value=1, required=False, help_text="Of the judge. By default, the newest.")
    set = serializers.CharField(help_text="The set's slug.")
    set_version = serializers.IntegerField(min_value=1, required=False, help_text="By default, the set as it stands.")
    split = serializers.ChoiceField(Split.choices, default=Split.DEVELOPMENT.value)
    reference = serializers.CharField(required=False, help_text="The slug of a judge that stands in for people.")
    reference_calibration = serializers.IntegerField(
        min_value=1, required=False, help_text="The record that backs it. By default, the newest of its version in use."
    )


class CalibrationRequestSerializer(RowsRequestSerializer, CapSerializer):
    bar = serializers.CharField(required=False, help_text="The bar's slug. Give this or `preset`.")
    bar_version = serializers.IntegerField(min_value=1, required=False, help_text="By default, the newest.")
    preset = serializers.ChoiceField(list(PRESETS), required=False)
    carry_over = serializers.BooleanField(
        default=False, help_text="Declare that labels under other wording still hold."
    )


class RecordSummarySerializer(serializers.Serializer):
    outcome = serializers.ChoiceField(list(OUTCOMES))
    finding = serializers.CharField(source="summary.finding")
    provisional = serializers.BooleanField()
    tuned_rows = serializers.IntegerField(source="summary.tuned_rows")
    usage = serializers.DictField(source="summary.usage", allow_null=True, help_text="Calls, tokens, cost and models.")
    figures = serializers.DictField(source="summary.figures", help_text="The chief figures.")


class RecordSerializer(RecordSummarySerializer):
    assessment = serializers.DictField(help_text="Each condition of the bar, and how it came out.")
    result = serializers.DictField(help_text="All figures, as `judge-registry compare --json` prints them.")


class CalibrationSummarySerializer(serializers.Serializer):
    project = serializers.CharField(source="judge.project.slug")
    judge = serializers.CharField(source="judge.slug")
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
    staged = serializers.BooleanField(help_text="Whether another judge's verdicts stand in for people's labels.")
    record = RecordSummarySerializer(allow_null=True, help_text="Null until the calibration is complete.")
    withheld = serializers.BooleanField(default=False, help_text="Rows wait for your own label, so `record` is null.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        shown = super().to_representation(instance)
        return shown | {"record": None} if shown["withheld"] else shown


class LinkSerializer(serializers.Serializer):
    judge = serializers.CharField(source="calibration.judge.slug")
    version = serializers.IntegerField(source="calibration.judge_version.number")
    calibration = serializers.IntegerField(source="calibration.number")
    finding = serializers.CharField(source="summary.finding")


class CalibrationSerializer(CalibrationSummarySerializer):
    chain = LinkSerializer(many=True, help_text="From its reference judge back to the record on people's labels.")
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
    served_model = serializers.CharField()
    input_tokens = serializers.IntegerField(allow_null=True)
    output_tokens = serializers.IntegerField(allow_null=True)
    cost = serializers.FloatField(allow_null=True)
    seconds = serializers.FloatField(allow_null=True)
    invented_quotes = serializers.IntegerField()
    details = serializers.DictField(source="private", help_text="The reasoning, the request and the raw reply.")


class RecordRowSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    outcome = serializers.CharField()
    value = serializers.CharField(help_text="The verdict that counts.")
    doubt = serializers.CharField()
    reference = serializers.CharField(help_text="The reference label or, if staged, the reference judge's verdict.")
    derived_slices = serializers.DictField(source="derived", child=serializers.CharField())
    item = LabelledSerializer(source="row")
    verdicts = VerdictSerializer(source="calls", many=True)


class RecalibrationSerializer(Strict):
    project = serializers.CharField(required=False, help_text="A project's slug. By default, all of the team's.")
    model = serializers.CharField(default="", help_text="Only the judges on this model.")
