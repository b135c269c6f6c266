"""`/livez` and `/readyz`. They answer to any host name and over plain HTTP, as load balancers ask by address."""

from collections.abc import Callable
from functools import cache

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from kombu.exceptions import OperationalError

from calibration.site.celery import app
from calibration.site.database import migration_state
from calibration.site.serving.pulse import has_pulse
from registry.errors import Refused
from registry.web.middleware import Next


def answer_probes(get_response: Next) -> Next:
    def middleware(request: HttpRequest) -> HttpResponse:
        if probe := _PROBES.get(request.path):
            response = probe()
            response["Cache-Control"] = "no-store"
            return response
        return get_response(request)

    return middleware


def _readiness() -> HttpResponse:
    """Only the database decides. Without background work the pages and the gate still answer, and jobs wait."""
    checks = {"database": _database()}
    if checks["database"] != "ok":
        return JsonResponse({"status": "unready", **checks}, status=503)
    if not settings.WORKERS_ARE_LOCAL:
        checks["broker"] = _broker()
        checks |= {part: "ok" if has_pulse(part) else "silent" for part in ("scheduler", "workers")}
    return JsonResponse({"status": "ok" if set(checks.values()) == {"ok"} else "degraded", **checks})


def _database() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        _require_migrated()
    except Error:
        return "unreachable"
    except Refused as refusal:
        return str(refusal)
    return "ok"


@cache
def _require_migrated() -> None:
    """Reading the migrations is slow, so a success is remembered."""
    if migration_state()[1]:
        raise Refused("not migrated")


def _broker() -> str:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return "unreachable"
    return "ok"


_PROBES: dict[str, Callable[[], HttpResponse]] = {
    "/livez": lambda: JsonResponse({"status": "ok"}),
    "/readyz": _readiness,
}
