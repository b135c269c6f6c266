from django.db.models import QuerySet
from rest_framework import serializers

from registry.history.models import Event
from registry.history.views import EventFilter, events_of
from registry.history.wording import sentence
from registry.web.api import Listed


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
