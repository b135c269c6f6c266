from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from registry.connections import services
from registry.connections.models import Connection
from registry.judges.providers import PROVIDERS
from registry.teams.roles import Can
from registry.web.api import Listed, Strict


def _count(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(**{"required": False, "min_value": 1, "max_value": 10**9, **options})


class ConnectionSettingsSerializer(Strict):
    url = serializers.CharField(
        required=False, allow_blank=True, max_length=500, help_text="Changing it clears the key."
    )
    key = serializers.CharField(required=False, allow_blank=True, write_only=True, max_length=services.LONGEST_KEY)
    concurrency = _count(max_value=services.MOST_AT_ONCE)
    calls_a_minute = _count(allow_null=True)
    context_tokens = _count(allow_null=True)
    archived = serializers.BooleanField(required=False)


class ConnectionSerializer(ConnectionSettingsSerializer):
    name = serializers.CharField()
    slug = serializers.CharField(read_only=True)
    provider = serializers.ChoiceField(list(PROVIDERS))
    has_key = serializers.BooleanField(read_only=True)


class Connections(Listed):
    """The team's model endpoints. A key goes in, and never comes out."""

    model = Connection
    serializer_class = ConnectionSerializer
    lookup_field = "slug"
    lookup_value_converter = "str"
    to_write = Can.MANAGE

    def rows(self) -> QuerySet:
        return self.actor.team.connections.all()

    def create(self, request: Request, **address: Any) -> Response:
        return self.reply(services.create_connection(self.actor, **self.valid()), 201)

    @extend_schema(request=ConnectionSettingsSerializer)
    def partial_update(self, request: Request, **address: Any) -> Response:
        connection = self.get_object()
        return self.reply(
            services.change_connection(self.actor, connection, **self.valid(ConnectionSettingsSerializer))
        )
