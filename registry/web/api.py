"""What every endpoint shares: tokens, scoping to a team and project, and errors."""

from collections.abc import Mapping
from typing import Any, cast

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, mixins, serializers
from rest_framework.decorators import action
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from registry.history.versions import LONGEST_NOTE, difference
from registry.teams.access import actor_in, memberships_of, project_of, require
from registry.teams.models import Membership, Project, Token, User
from registry.teams.roles import Can
from registry.teams.services import set_archived

PROJECT = "teams/<str:team>/projects/<str:project>/"
TEAM = "teams/<str:team>/"


class Strict(serializers.Serializer):
    """Refuses unknown keys: a misspelt option must not quietly become its default."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [key for key in data if key not in self.fields]):
            raise exceptions.ValidationError({ascii(key)[1:-1]: ["There is no such field."] for key in unknown})
        return super().to_internal_value(data)


class NameSerializer(Strict):
    name = serializers.CharField()


class ArchiveSerializer(Strict):
    archived = serializers.BooleanField()


class NamedSerializer(serializers.Serializer):
    name = serializers.CharField()
    slug = serializers.CharField(read_only=True)
    archived = serializers.BooleanField(read_only=True)


class VersionSerializer(Strict):
    number = serializers.IntegerField(read_only=True)
    note = serializers.CharField(max_length=LONGEST_NOTE)
    created = serializers.DateTimeField(source="event.at", read_only=True)
    author = serializers.CharField(source="event.actor", read_only=True)


class PieceSerializer(serializers.Serializer):
    state = serializers.ChoiceField(["same", "removed", "added"])
    text = serializers.CharField()


class ChangesSerializer(serializers.Serializer):
    changes = serializers.DictField(child=PieceSerializer(many=True))


class Endpoint(GenericViewSet):
    parameters: tuple[str, ...] = ()
    """What its query string may hold beside filters."""

    def valid(self, serializer: type[serializers.Serializer] | None = None) -> dict[str, Any]:
        given = (serializer or self.get_serializer_class())(data=self.request.data)
        given.is_valid(raise_exception=True)
        return given.validated_data

    def reply(self, instance: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status)

    def rows(self) -> QuerySet:
        raise NotImplementedError

    def prepare(self, rows: list[Any]) -> list[Any]:
        """Add what is fetched only for the rows that are shown."""
        return rows

    def get_serializer(self, instance: Any = None, *args: Any, **kwargs: Any) -> Any:
        if instance is not None:
            instance = self.prepare(list(instance)) if kwargs.get("many") else self.prepare([instance])[0]
        return super().get_serializer(instance, *args, **kwargs)

    def get_queryset(self) -> QuerySet:
        if getattr(self, "swagger_fake_view", False):
            return self.model._default_manager.none()
        return self.rows()

    model: Any = Project
    """What it lists, for the schema. An endpoint that only acts can leave this alone."""


class TeamEndpoint(Endpoint):
    """An endpoint under a team, and perhaps a project. A token opens its own team and no other."""

    to_read = Can.READ
    to_write = Can.EDIT
    actor: Membership
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if isinstance(request.auth, Token):
            self.actor = request.auth.membership
            if self.actor.team.slug != kwargs["team"]:
                raise Http404
        else:
            self.actor = actor_in(memberships_of(cast(User, request.user)), kwargs["team"])
        if "project" in kwargs:
            self.project = project_of(self.actor, kwargs["project"])
        require(self.actor, self.to_read if request.method in SAFE_METHODS else self.to_write)


class Listed(mixins.ListModelMixin, mixins.RetrieveModelMixin, TeamEndpoint):
    pass


class NamedEndpoint(Listed):
    lookup_field = "slug"
    lookup_value_converter = "str"
    filterset_fields = ["archived"]

    @extend_schema(request=ArchiveSerializer)
    def partial_update(self, request: Request, **address: Any) -> Response:
        """Archive, or bring back."""
        target = self.get_object()
        set_archived(self.actor, target, self.valid(ArchiveSerializer)["archived"])
        return self.reply(target)


class VersionEndpoint(Listed):
    lookup_field = "number"
    lookup_value_converter = "int"

    def parent(self) -> Any:
        raise NotImplementedError

    def rows(self) -> QuerySet:
        return self.parent().versions.select_related("event__actor").order_by("-number")

    @extend_schema(responses=ChangesSerializer)
    @action(detail=True)
    def changes(self, request: Request, **address: Any) -> Response:
        """What this version changed, word by word."""
        version = self.get_object()
        before = self.rows().filter(number=version.number - 1).first()
        return Response(ChangesSerializer({"changes": difference(before, version) if before else {}}).data)


def one_of(rows: Any, field: str, **lookup: Any) -> Any:
    """The object that a request's body names. A missing one is bad input, not a missing page."""
    if (found := rows.filter(**lookup).first()) is None:
        raise exceptions.ValidationError({field: [f"There is no such {rows.model._meta.verbose_name} here."]})
    return found


def version_of(parent: Any, field: str, number: int | None) -> Any:
    return one_of(parent.versions.order_by("-number"), field, **({"number": number} if number else {}))
