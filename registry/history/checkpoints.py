"""A signed statement of how long a team's history is, and how it ends. Kept elsewhere, it pins all that came before."""

from functools import cache
from hashlib import sha256
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings

from registry.history.chain import head_of
from registry.history.signatures import signed_bytes
from registry.teams.models import Team


@cache
def _key(secret: str) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(sha256(secret.encode()).digest())


def public_key() -> str:
    return _key(settings.SIGNING_KEY).public_key().public_bytes_raw().hex()


def checkpoint(team: Team, head: tuple[int, str] | None = None) -> dict[str, Any]:
    length, last = head or head_of(team)
    stated = {"team": team.slug, "length": length, "head": last}
    return stated | {"key": public_key(), "signature": _key(settings.SIGNING_KEY).sign(signed_bytes(stated)).hex()}
