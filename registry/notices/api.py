from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from registry.notices import services
from registry.notices.models import Notice, Webhook
from registry.teams.roles import Can
from registry.web.api import Strict, TeamEndpoint


class NoticeSerializer(serializers.Serializer):
    created = serializers.DateTimeField()
    project = serializers.CharField(source="project.slug")
    text = serializers.CharField()
    page = serializers.CharField()
    read = serializers.BooleanField()


class WebhookSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    url = serializers.CharField(write_only=True, max_length=services.LONGEST_URL)
    host = serializers.CharField(read_only=True)
    last_result = serializers.CharField(read_only=True)


class NewWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(read_only=True)


class Notices(mixins.ListModelMixin, TeamEndpoint):
    model = Notice
    serializer_class = NoticeSerializer
    to_read = Can.MANAGE

    def rows(self) -> QuerySet:
        return self.actor.notices.select_related("project").order_by("-id")


class Webhooks(mixins.ListModelMixin, TeamEndpoint):
    model = Webhook
    serializer_class = WebhookSerializer
    to_read = to_write = Can.MANAGE
    lookup_value_converter = "int"

    def rows(self) -> QuerySet:
        return self.actor.team.webhooks.order_by("id")

    @extend_schema(responses={201: NewWebhookSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        webhook, secret = services.add_webhook(self.actor, **self.valid())
        return Response({**self.get_serializer(webhook).data, "secret": secret}, 201)

    def destroy(self, request: Request, **address: Any) -> Response:
        services.remove_webhook(self.actor, self.get_object())
        return Response(status=204)
