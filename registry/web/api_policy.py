"""The classes that the API's settings name. They can't live beside the endpoints, whose base reads the settings."""

from typing import Any

import orjson
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.authentication import TokenScheme
from rest_framework import exceptions, renderers
from rest_framework.authentication import TokenAuthentication
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request
from rest_framework.response import Response
lazy from rest_framework.views import exception_handler

from registry.errors import Refused
from registry.teams.models import Token, User
from registry.teams.tokens import use_token


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        """Every endpoint refuses a sender's token, but for the actions that it lists in `open_to_senders`."""
        found = super().authenticate(request)
        view = (request.parser_context or {}).get("view")
        if found and found[1].send_only and getattr(view, "action", None) not in getattr(view, "open_to_senders", ()):
            raise exceptions.PermissionDenied("This token can only send production verdicts and flags.")
        return found

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        if not (token := use_token(key)):
            raise exceptions.AuthenticationFailed("This token is unknown, expired or revoked.")
        return token.membership.user, token


class BearerScheme(TokenScheme):
    target_class = f"{__name__}.BearerToken"
    name = "token"
    priority = 1


class JSONRenderer(renderers.JSONRenderer):
    """The same JSON, ten times as fast."""

    def render(self, data: Any, *negotiated: Any, **context: Any) -> bytes:
        options = orjson.OPT_NON_STR_KEYS | orjson.OPT_UTC_Z
        return b"" if data is None else orjson.dumps(data, self.encoder_class().default, options)


class Filters(DjangoFilterBackend):
    """Refuses an unknown filter: a misspelt one must not quietly give every row."""

    def known(self, view: Any, rows: Any) -> list[str]:
        filters = self.get_filterset_class(view, rows)
        return [*(filters.base_filters if filters else ()), *view.parameters, "limit", "offset"]

    def filter_queryset(self, request: Request, queryset: Any, view: Any) -> Any:
        known = self.known(view, queryset)
        if unknown := request.query_params.keys() - {*known, "format", "wait"}:
            advice = f"There is no such filter. Choose from: {', '.join(known)}."
            raise exceptions.ValidationError({ascii(key)[1:-1]: [advice] for key in sorted(unknown)})
        return super().filter_queryset(request, queryset, view)


class Paging(LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000


def explain_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        error = exceptions.ValidationError({error.field: [str(error)]} if error.field else {"detail": str(error)})
    elif isinstance(error, RecursionError):
        error = exceptions.ParseError("The request's JSON is nested too deeply.")
    return exception_handler(error, context)
