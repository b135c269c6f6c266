from typing import Any

from registry.connections.models import Connection
from registry.errors import Refused
from registry.history.chain import record
from registry.judges.addresses import AddressError, check_url
from registry.judges.providers import PROVIDERS
from registry.teams.access import require
from registry.teams.encryption import encrypt
from registry.teams.models import Membership
from registry.teams.naming import new_name
from registry.teams.roles import Can

MOST_AT_ONCE = 1024
LONGEST_KEY = 4000
SETTINGS = ("url", "context_tokens", "concurrency", "calls_a_minute", "archived")


def create_connection(actor: Membership, name: str, provider: str, key: str = "", **settings: Any) -> Connection:
    require(actor, Can.MANAGE)
    with record(actor, "connection.created") as change:
        connection = Connection(team=actor.team, provider=provider, **new_name(name, actor.team.connections))
        _apply(actor, connection, key, {"url": "", **settings})
        change.about(connection, provider=connection.provider_name)
    return connection


def change_connection(actor: Membership, connection: Connection, key: str = "", **settings: Any) -> Connection:
    """An empty key keeps the stored one, unless the URL changes."""
    require(actor, Can.MANAGE)
    with record(actor, "connection.changed") as change:
        connection.refresh_from_db()
        before = {name: getattr(connection, name) for name in SETTINGS}
        _apply(actor, connection, key, settings)
        changed = [name.replace("_", " ") for name in SETTINGS if getattr(connection, name) != before[name]]
        change.about(connection, changed=", ".join(changed + ["key"] * bool(key)) or "nothing")
    return connection


def _apply(actor: Membership, connection: Connection, key: str, settings: dict[str, Any]) -> None:
    provider = PROVIDERS[connection.provider]
    url = settings.pop("url", connection.url).strip().rstrip("/") or provider.default_url
    if not url:
        raise Refused(f"Give the endpoint's URL. {provider.hint}", "url")
    if url != connection.url:
        try:
            check_url(url, actor.user.is_superuser)
        except AddressError as error:
            raise Refused(str(error), "url") from error
        if "?" in url or "#" in url:
            raise Refused("Give the URL without a query. A key has a field of its own.", "url")
        # Whoever changes the URL must not have the old key sent there.
        connection.url, connection.encrypted_key, connection.allow_private = url, "", actor.user.is_superuser
    if key := key.strip():
        if not (key.isascii() and key.isprintable()):
            raise Refused("A key is plain ASCII on one line. Copy it again.", "key")
        connection.encrypted_key = encrypt(key)
    if provider.needs_key and not connection.has_key:
        raise Refused(f"{provider.name} needs a key.{' A changed URL needs it again.' * bool(connection.pk)}", "key")
    for name, value in settings.items():
        setattr(connection, name, value)
    connection.save(update_fields=[*SETTINGS, "encrypted_key", "allow_private"] if connection.pk else None)
