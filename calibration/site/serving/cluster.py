"""What `web`, `worker` and `scheduler` need, as each may run on a machine of its own."""

import logging
import os

lazy from django.db import connection

from calibration.site import database, home
from calibration.site.serving.logs import FORMAT_VARIABLE, LEVEL_VARIABLE
from registry.errors import Refused

_NEEDED = {
    "DATABASE_URL": (("postgres://", "postgresql://"), "postgres://user:password@host/name"),
    "CELERY_BROKER_URL": (("redis://", "rediss://"), "redis://host:6379/0"),
    home.URL_VARIABLE: (("http://", "https://"), "https://judges.example.com"),
}


def join() -> None:
    missing = [
        f"  {name}, as {example}"
        for name, (starts, example) in _NEEDED.items()
        if not os.environ.get(name, "").startswith(starts)
    ]
    keys = [name for name in map(home.key_variable, home.KEY_NAMES) if not os.environ.get(name)]
    missing += [f"  {name}, from `judge-registry keys`" for name in keys]
    if missing:
        lines = ["This command shares no disk with the others, so its environment must give:", *missing]
        raise Refused("\n".join([*lines, "On one machine, `judge-registry serve` needs none of these."]))
    os.environ.setdefault(FORMAT_VARIABLE, "json")
    os.environ.setdefault(LEVEL_VARIABLE, "info")
    logging.captureWarnings(True)
    database.open_existing()
    # Forked processes must not share it.
    connection.close()
