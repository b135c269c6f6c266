"""Logs as plain lines or as JSON, with a line for each request. The settings read this, so it imports no models."""

import logging
import re
import time
import uuid
from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

FORMAT_VARIABLE = "JUDGE_REGISTRY_LOG_FORMAT"
LEVEL_VARIABLE = "JUDGE_REGISTRY_LOG_LEVEL"

logger = logging.getLogger(__name__)

_LEVELS = ("debug", "info", "warning", "error")
_SECRET_ADDRESS = re.compile(r"(/(?:enter|join|accounts/reset/key)/)[\w-]+")
_REQUEST_ID = re.compile(r"[\w.-]{1,100}", re.ASCII)
_request_id = ContextVar("request_id", default="")


class Plain(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return _without_secrets(super().format(record))


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage().encode(errors="replace").decode(),
            "request_id": _request_id.get(),
            "exception": record.exc_info and self.formatException(record.exc_info).encode(errors="replace").decode(),
            **getattr(record, "facts", {}),
        }
        return _without_secrets(orjson.dumps({name: fact for name, fact in line.items() if fact}).decode())


def _without_secrets(line: str) -> str:
    return _SECRET_ADDRESS.sub(r"\1…", line)


def logging_settings(form: str, level: str) -> dict[str, Any]:
    formatters = {"plain": {"()": Plain}, "json": {"()": Json}}
    for variable, given, known in ((FORMAT_VARIABLE, form, formatters), (LEVEL_VARIABLE, level, _LEVELS)):
        if given.lower() not in known:
            raise ValueError(f"{variable} is “{given}”. Give one of: {', '.join(known)}.")
    # Below these levels, libraries log addresses and requests, which may hold secrets and items' text.
    quiet = dict.fromkeys(("django", "anthropic", "openai", "httpx", "httpx2", "httpcore", "urllib3"), "WARNING")
    quiet |= {"django.request": "ERROR", "celery.app.trace": "WARNING", "celery.worker.strategy": "WARNING"}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": formatters,
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": form.lower()}},
        "root": {"handlers": ["console"], "level": level.upper()},
        "loggers": {name: {"level": least} for name, least in quiet.items()},
    }


def log_requests(get_response: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def middleware(request: Any) -> Any:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        began, before = time.monotonic(), _request_id.set(given if _REQUEST_ID.fullmatch(given) else uuid.uuid4().hex)
        try:
            response = get_response(request)
            response["X-Request-ID"] = _request_id.get()
            if logger.isEnabledFor(logging.INFO):
                facts = {
                    "method": request.method,
                    "path": request.path,
                    "status": response.status_code,
                    "ms": round((time.monotonic() - began) * 1000, 1),
                    "user": getattr(getattr(request, "user", None), "pk", None),
                }
                logger.info("%s %r %s", request.method, request.path, response.status_code, extra={"facts": facts})
            return response
        finally:
            _request_id.reset(before)

    return middleware
