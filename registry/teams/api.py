from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from registry.teams import joining, services, tokens
from registry.teams.access import memberships_of
from registry.teams.models import LONGEST_NAME, Invitation, Membership, Project, Secret, Token, User
from registry.teams.roles import Can, Role
from registry.web.api import Endpoint, NamedEndpoint, NamedSerializer, NameSerializer, Strict, TeamEndpoint


class TeamSerializer(serializers.Serializer):
    name = serializers.CharField(source="team.name")
    slug = serializers.CharField(source="team.slug")
    role = serializers.ChoiceField(Role.choices)


class MemberSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(source="user.name", read_only=True)
    email = serializers.EmailField(source="user.email", read_only=True)
    role = serializers.ChoiceField(Role.choices)


class InvitationSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    email = serializers.EmailField(max_length=254)
    role = serializers.ChoiceField(Role.choices)
    last_day = serializers.DateField(required=False, write_only=True, help_text="For an auditor: their last day.")
    expires = serializers.DateTimeField(read_only=True)


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.URLField(read_only=True)


class TokenSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    prefix = serializers.CharField()
    role = serializers.ChoiceField(Role.choices, source="membership.role")
    send_only = serializers.BooleanField()
    for_team = serializers.BooleanField(source="membership.user.is_service")
    expires = serializers.DateTimeField(allow_null=True)
    last_used = serializers.DateTimeField(allow_null=True)


class TokenRequestSerializer(Strict):
    name = serializers.CharField(max_length=LONGEST_NAME)
    days = serializers.IntegerField(min_value=1, max_value=tokens.LONGEST_LIFE_DAYS, default=90, allow_null=True)
    role = serializers.ChoiceField(
        tokens.TEAM_TOKEN_ROLES,
        required=False,
        help_text="Makes it a team token. A sender can only send verdicts and flags.",
    )


class NewTokenSerializer(TokenSerializer):
    secret = serializers.CharField()


def _refuse_tokens(request: Request, what: str) -> None:
    if request.auth:
        raise PermissionDenied(f"A token can't {what}. Sign in to do that.")


class Teams(mixins.ListModelMixin, Endpoint):
    """The caller's teams. A token sees its own team only."""

    model = Membership
    serializer_class = TeamSerializer

    def rows(self) -> Any:
        mine, token = memberships_of(cast(User, self.request.user)), self.request.auth
        return [each for each in mine if not isinstance(token, Token) or each.pk == token.membership_id]

    @extend_schema(request=NameSerializer)
    def create(self, request: Request) -> Response:
        _refuse_tokens(request, "act outside its team")
        return self.reply(services.create_team(cast(User, request.user), **self.valid(NameSerializer)), 201)


class Projects(NamedEndpoint):
    model = Project
    serializer_class = NamedSerializer
    to_read = Can.ENTER

    def rows(self) -> QuerySet:
        return self.actor.team.projects.all()

    def create(self, request: Request, **address: Any) -> Response:
        return self.reply(services.create_project(self.actor, **self.valid(NameSerializer)), 201)


class Members(mixins.ListModelMixin, TeamEndpoint):
    model = Membership
    serializer_class = MemberSerializer
    to_write = Can.MANAGE
    lookup_value_converter = "int"

    def rows(self) -> QuerySet:
        return services.people_in(self.actor.team)

    def partial_update(self, request: Request, **address: Any) -> Response:
        member = self.get_object()
        services.change_role(self.actor, member, **self.valid())
        return self.reply(member)

    def destroy(self, request: Request, **address: Any) -> Response:
        services.remove_member(self.actor, self.get_object())
        return Response(status=204)


class Invitations(mixins.ListModelMixin, TeamEndpoint):
    model = Invitation
    serializer_class = InvitationSerializer
    to_read = to_write = Can.MANAGE
    lookup_value_converter = "int"

    def rows(self) -> QuerySet:
        return self.actor.team.invitations.filter(Secret.in_force()).order_by("-id")

    @extend_schema(responses={201: NewInvitationSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        invitation, link = joining.invite(self.actor, **self.valid())
        return Response({**self.get_serializer(invitation).data, "link": link}, 201)

    def destroy(self, request: Request, **address: Any) -> Response:
        joining.withdraw_invitation(self.actor, self.get_object())
        return Response(status=204)


class Tokens(mixins.ListModelMixin, TeamEndpoint):
    model = Token
    serializer_class = TokenSerializer
    to_read = to_write = Can.ENTER
    lookup_value_converter = "int"

    def rows(self) -> QuerySet:
        return tokens.tokens_for(self.actor)

    @extend_schema(request=TokenRequestSerializer, responses={201: NewTokenSerializer})
    def create(self, request: Request, **address: Any) -> Response:
        """An owner's token can make team tokens. No token can make a personal one, and so outlive its expiry."""
        wanted = self.valid(TokenRequestSerializer)
        if "role" not in wanted:
            _refuse_tokens(request, "make a personal token")
        token, secret = tokens.create_token(self.actor, **wanted)
        return Response({**self.get_serializer(token).data, "secret": secret}, 201)

    def destroy(self, request: Request, **address: Any) -> Response:
        tokens.revoke_token(self.actor, self.get_object())
        return Response(status=204)
