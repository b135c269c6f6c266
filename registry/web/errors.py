"""Django's error pages, or JSON for a caller of the API."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults


def _or_json(page: Callable[..., HttpResponse], status: int, detail: str) -> Callable[..., HttpResponse]:
    def handler(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": detail}, status=status)
        return page(request, *args, **kwargs)

    return handler


bad_request = _or_json(defaults.bad_request, 400, "The request can't be read. Check its address and its size.")
not_found = _or_json(defaults.page_not_found, 404, "The API has no such address. /api/ lists them.")
server_error = _or_json(defaults.server_error, 500, "The fault is in the server, and its log has the details.")
