"""Making the secrets in tokens and links, and finding what they stand for."""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from registry.history.canonical import sha256
from registry.teams.models import Secret


def new_secret(lifetime: timedelta | None, prefix: str = "") -> tuple[str, dict[str, Any]]:
    """A secret, and the columns that store it."""
    secret = prefix + secrets.token_urlsafe(32)
    return secret, {"secret_hash": sha256(secret.encode()), "expires": lifetime and timezone.now() + lifetime}


def find_secret[S: Secret](candidates: QuerySet[S], secret: str) -> S | None:
    return candidates.filter(Secret.in_force(), secret_hash=sha256(secret.encode())).first()


def link_to(page: str, secret: str) -> str:
    return settings.PUBLIC_URL + reverse(page, args=[secret])
