from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.raters.comparing import compare_raters
from calibration.raters.reach import reach_of
from labelling.exposure.door import Door
from labelling.sets.api import InSet
from labelling.sets.models import Set


class RaterPairSerializer(serializers.Serializer):
    raters = serializers.ListField(child=serializers.CharField())
    figures = serializers.DictField()


class AgreementSerializer(serializers.Serializer):
    name = serializers.CharField()
    rows = serializers.IntegerField(help_text="Rows with votes from two people or more.")
    differing = serializers.IntegerField()
    figures = serializers.DictField()
    pairs = RaterPairSerializer(many=True)


class RatersSerializer(AgreementSerializer):
    fix_rubric = serializers.BooleanField(help_text="People differ on more than a handful of rows.")
    left_out = serializers.IntegerField(help_text="Older rows, beyond those that are measured.")
    criteria = AgreementSerializer(many=True)
    slices = AgreementSerializer(many=True)


class NeedSerializer(serializers.Serializer):
    more = serializers.IntegerField()
    of = serializers.CharField(help_text="rows, passes or fails")
    condition = serializers.CharField()


class BarNeedsSerializer(serializers.Serializer):
    bar = serializers.CharField()
    needs = NeedSerializer(many=True)


class SplitReachSerializer(serializers.Serializer):
    split = serializers.CharField()
    rows = serializers.IntegerField()
    passes = serializers.IntegerField()
    fails = serializers.IntegerField()
    could_hide = serializers.DictField(child=serializers.FloatField(), help_text="Upper bounds, given no mistake.")
    bars = BarNeedsSerializer(many=True)


class ReachSerializer(serializers.Serializer):
    splits = SplitReachSerializer(many=True)


class Raters(InSet):
    model = Set
    serializer_class = RatersSerializer

    @action(detail=False)
    def agreement(self, request: Request, **address: Any) -> Response:
        """People against people, overall, by pair, by criterion and by slice."""
        target = self.parent()
        return self.reply(compare_raters(Door(self.actor, target.rubric), target))

    @extend_schema(responses=ReachSerializer)
    @action(detail=False)
    def reach(self, request: Request, **address: Any) -> Response:
        """What each split can show, and how many more labels each bar needs."""
        target = self.parent()
        return Response(ReachSerializer({"splits": reach_of(Door(self.actor, target.rubric), target)}).data)
