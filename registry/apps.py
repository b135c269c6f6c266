from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

_HASH_MEMORY = """
    SELECT set_config('hash_mem_multiplier', least(1000, greatest(
        current_setting('hash_mem_multiplier')::float,
        pg_size_bytes('256MB') / pg_size_bytes(current_setting('work_mem'))
    ))::text, false)
"""


def _allow_large_hashes(connection: Any, **signal: Any) -> None:
    """PostgreSQL rereads an `IN (SELECT ...)` under NOT, OR or CASE for each row, once it may not hash it.

    With its defaults that begins at about 250,000 ids, and with 256 MB at 8 million. It takes only what it needs.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute(_HASH_MEMORY)


class RegistryConfig(AppConfig):
    name = "registry"

    def ready(self) -> None:
        from registry.history.triggers import install_triggers

        post_migrate.connect(install_triggers, sender=self)
        connection_created.connect(_allow_large_hashes)
