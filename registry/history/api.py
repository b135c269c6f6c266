from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from registry.history.checkpoints import checkpoint
from registry.history.filters import EventFilter
from registry.history.models import Event
from registry.history.views import events_of
from registry.history.wording import sentence
from registry.web.api import Listed, TeamEndpoint


class EventSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    kind = serializers.CharField()
    at = serializers.DateTimeField()
    sentence = serializers.SerializerMethodField()
    body = serializers.CharField(help_text="The entry's stored text. It holds the hash of the entry before.")
    hash = serializers.CharField(help_text="SHA-256 of `body` in UTF-8.")

    def get_sentence(self, event: Event) -> str:
        return sentence(event)


class Events(Listed):
    """The team's history, newest first."""

    model = Event
    serializer_class = EventSerializer
    filterset_class = EventFilter
    lookup_field = "number"
    lookup_value_converter = "int"

    def rows(self) -> QuerySet:
        return events_of(self.actor)


@extend_schema_serializer(many=False, component_name="SignedCheckpoint")
class CheckpointSerializer(serializers.Serializer):
    team = serializers.CharField()
    length = serializers.IntegerField(help_text="How many entries it covers.")
    head = serializers.CharField(help_text="The hash of the last of them.")
    key = serializers.CharField(help_text="The installation's public Ed25519 key, in hex.")
    signature = serializers.CharField(help_text="Over the canonical JSON of `team`, `length` and `head`, in hex.")


class Checkpoint(TeamEndpoint):
    """The team's history as it ends now, signed. Keep it elsewhere, for `judge-registry verify --checkpoint`."""

    serializer_class = CheckpointSerializer
    pagination_class = None

    def list(self, request: Request, **address: Any) -> Response:
        return self.reply(checkpoint(self.actor.team))
