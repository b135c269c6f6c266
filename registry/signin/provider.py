"""The identity provider, as the environment gives it. The settings read this, so it imports no models."""

from typing import Any
from urllib.parse import urlsplit

from environ import Env

_PREFIX = "JUDGE_REGISTRY_OIDC_"
_NEEDED = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def providers(env: Env) -> list[dict[str, Any]]:
    """None or one, in the form of allauth's `APPS`."""
    # Not `env.str`, which reads a secret that starts with $ as another variable's name.
    given = {name: env.ENVIRON.get(_PREFIX + name, "") for name in _NEEDED}
    if not (any(given.values()) or env.bool(_PREFIX + "REQUIRED", False)):
        return []
    if missing := [_PREFIX + name for name in _NEEDED if not given[name]]:
        raise ValueError(f"Single sign-on is set up in part. Set {', '.join(missing)} too.")
    issuer = urlsplit(given["ISSUER"])
    if not (issuer.scheme == "https" or (issuer.scheme == "http" and issuer.hostname in _LOOPBACK)):
        raise ValueError(f"{_PREFIX}ISSUER must start with https://, since TLS is what proves the provider's answers.")
    return [
        {
            "provider_id": "sso",
            "name": env.str(_PREFIX + "NAME", "") or "single sign-on",
            "client_id": given["CLIENT_ID"],
            "secret": given["CLIENT_SECRET"],
            "settings": {"server_url": given["ISSUER"].rstrip("/"), "oauth_pkce_enabled": True},
        }
    ]
