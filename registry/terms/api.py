from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from registry.teams.models import Membership
from registry.teams.roles import Can, Role
from registry.teams.services import people_in
from registry.terms.services import set_last_day
from registry.web.api import Strict, TeamEndpoint


class AuditorSerializer(Strict):
    id = serializers.IntegerField(read_only=True, help_text="As in the list of members.")
    email = serializers.CharField(source="user.email", read_only=True)
    last_day = serializers.DateField(source="term.last_day", allow_null=True, help_text="In UTC. Null for no end.")


class Auditors(mixins.ListModelMixin, TeamEndpoint):
    """The team's auditors, each with the last day on which their pages and tokens work."""

    model = Membership
    serializer_class = AuditorSerializer
    lookup_value_converter = "int"
    to_write = Can.MANAGE

    def rows(self) -> QuerySet:
        return people_in(self.actor.team).filter(role=Role.AUDITOR).select_related("term")

    def update(self, request: Request, **address: Any) -> Response:
        set_last_day(self.actor, self.get_object(), self.valid()["term"]["last_day"])
        return self.reply(self.get_object())
