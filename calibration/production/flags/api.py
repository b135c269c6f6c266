from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from calibration.production.api import InProduction, ids, mask
from calibration.production.flags import inbox, raising
from calibration.production.models import Flag
from calibration.production.private import finds
from calibration.production.rows.api import (
    CaseSerializer,
    ObjectionSerializer,
    ProductionRowSerializer,
    RowEditSerializer,
)
from registry.errors import Refused
from registry.teams.access import require
from registry.teams.roles import Can
from registry.web.api import Listed, Strict


class FlagRequestSerializer(ObjectionSerializer, CaseSerializer):
    key = serializers.CharField(required=False, help_text="The sender's id for a stored row. Give this or `item`.")
    item = serializers.DictField(required=False, help_text="A case seen elsewhere. Give its `verdict` too.")
    override = serializers.BooleanField(default=False, help_text="A person overrode the verdict in the pipeline.")


class FlagReceiptSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(Flag.State.choices)


class FlagSerializer(FlagReceiptSerializer, ObjectionSerializer):
    row = ProductionRowSerializer()
    flagger = serializers.CharField()
    created = serializers.DateTimeField()
    gist = serializers.CharField()
    override = serializers.BooleanField()
    private = serializers.SerializerMethodField(help_text="What looks like private data.")
    settled_by = serializers.CharField(allow_null=True)
    settled = serializers.DateTimeField(allow_null=True)
    reply = serializers.CharField()
    merged_into = serializers.IntegerField(source="merged_into_id", allow_null=True)
    set = serializers.CharField(source="entry.set.slug", allow_null=True)
    entry = serializers.IntegerField(source="entry_id", allow_null=True)
    due = serializers.CharField(help_text="For an accepted false pass, the last day for measuring the judge on it.")

    def get_private(self, flag: Flag) -> list[str]:
        return [each["text"] for each in finds([flag.row.fields, flag.row.slices, flag.why])]


class RepeatedReasonSerializer(serializers.Serializer):
    gist = serializers.CharField()
    reason = serializers.CharField()
    count = serializers.IntegerField()


class ChosenFlagsSerializer(Strict):
    flags = ids(max_length=inbox.MOST_AT_ONCE)


class AcceptFlagsSerializer(ChosenFlagsSerializer, RowEditSerializer):
    set = serializers.CharField(help_text="The set's slug.")
    mask = mask()
    why = serializers.CharField(required=False, help_text="Like `item` and `slices`, an edit of a single flag.")


class MergeFlagsSerializer(ChosenFlagsSerializer):
    into = serializers.IntegerField(required=False, min_value=1, max_value=10**17, help_text="By default, the oldest.")


class DismissFlagsSerializer(ChosenFlagsSerializer):
    reason = serializers.CharField()


def _settles(request: type[Strict]) -> Any:
    described = extend_schema(request=request, responses=FlagSerializer(many=True))
    return lambda method: described(
        action(detail=False, methods=["post"], pagination_class=None, filterset_class=None)(method)
    )


class Flags(InProduction, Listed):
    """Newest first. A reviewer gets their own."""

    model = Flag
    serializer_class = FlagSerializer
    filterset_class = inbox.FlagFilter
    to_read, to_write = Can.ENTER, Can.REVIEW
    open_to_senders = ("create",)

    def rows(self) -> QuerySet:
        return self.window.flags().order_by("-id")

    def prepare(self, rows: Any) -> Any:
        return self.window.show_flags(rows)

    @extend_schema(request=FlagRequestSerializer, responses={201: FlagReceiptSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        """Flag a stored row, or a case seen elsewhere. Sent twice, it is stored once."""
        judge, data = self.window.judge, self.valid(FlagRequestSerializer)
        if ("key" in data) == ("item" in data):
            raise Refused("Give either a stored row's `key`, or an `item` with its `verdict`.")
        if "item" in data:
            flag = raising.flag_case(self.actor, judge, **data)
        else:
            if unused := sorted(data.keys() - {"key", "version", "label", "why", "override"}):
                raise Refused("A stored row has its own. Give this only with an `item`.", unused[0])
            # A pipeline labels nothing and reads nothing here, so it may flag a row that an audit has sealed.
            rows = judge.production_rows if self.actor.user.is_service else self.window.rows()
            version = self.judge_version(data)
            if not (row := rows.filter(version=version, key=data["key"]).first()):
                raise Refused(
                    f"Version {version.number} has no row with this id, or it has expired or is withheld from you. "
                    "Give the id that it was sent with, and its `version`.",
                    "key",
                )
            flag = raising.flag_row(self.actor, row, data["label"], data["why"], data["override"])
        return Response(FlagReceiptSerializer(flag).data, 201)

    @extend_schema(responses=RepeatedReasonSerializer(many=True))
    @action(detail=False, pagination_class=None, filterset_class=None)
    def reasons(self, request: Request, **address: Any) -> Response:
        """The reasons that open flags repeat most."""
        return Response(inbox.repeated_reasons(self.rows().filter(state=Flag.State.OPEN)))

    @_settles(AcceptFlagsSerializer)
    def accept(self, request: Request, **address: Any) -> Response:
        data = self._chosen(AcceptFlagsSerializer)
        return self._listed(inbox.accept(target=self.target(data), **data))

    @_settles(MergeFlagsSerializer)
    def merge(self, request: Request, **address: Any) -> Response:
        return self._listed(inbox.merge(**self._chosen(MergeFlagsSerializer)))

    @_settles(DismissFlagsSerializer)
    def dismiss(self, request: Request, **address: Any) -> Response:
        return self._listed(inbox.dismiss(**self._chosen(DismissFlagsSerializer)))

    def _chosen(self, serializer: type[Strict]) -> dict[str, Any]:
        require(self.actor, Can.EDIT)
        judge, data = self.window.judge, self.valid(serializer)
        return {"actor": self.actor, "judge": judge, "ids": data.pop("flags")} | data

    def _listed(self, flags: Any) -> Response:
        return Response(self.get_serializer(flags, many=True).data)
