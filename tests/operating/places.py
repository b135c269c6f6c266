"""What the operating tests put in an installation, and the servers that they start beside it."""

import os
import shutil
import socket
import subprocess
from contextlib import suppress

import pytest
import requests

from tests.server import eventually

needs_postgres = pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="DATABASE_URL names no PostgreSQL")

FURNISH = """
from calibration.site.database import upgrade; upgrade()
import pytest
from tests.database import run_jobs_at_once; run_jobs_at_once(pytest.MonkeyPatch())
from registry.connections.services import create_connection
from registry.teams.services import create_project
from tests.making import *
from tests.people import start_team
owner = start_team("Acme"); start_team("Rival")
owner.user.is_superuser = True
rubric = make_rubric(owner, create_project(owner, "App")); rows = make_set(owner, rubric)
create_connection(owner, "Model", "compatible", key="the provider's key", url=MODEL, concurrency=8)
version = make_judge(owner, rubric)
groups = (150, "pass", "pass"), (30, "pass", "fail"), (100, "fail", "fail"), (20, "fail", "pass")
import_rows(owner, rows, rows_of(*groups, split="development", confidence=0.1 + 0.2, note="Déjà \\0 vu 🙂"))
make_record(owner, version, rows)
"""


def furnish(place, model="https://model.example/v1"):
    """Two teams. Acme has a connection, 300 labelled rows and a record."""
    place.python(f"MODEL = {model!r}\n{FURNISH}")


def succeed(place, *arguments):
    done = place.command(*map(str, arguments))
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def refusal(place, *arguments):
    done = place.command(*map(str, arguments))
    assert done.returncode == 2, done.stdout + done.stderr
    return done.stderr


def program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or pytest.skip(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for_port(port):
    def accepts():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    eventually(accepts, 90)


def direct():
    """A client that ignores this machine's proxy settings."""
    session = requests.Session()
    session.trust_env = False
    return session


class Redis:
    """It keeps nothing, so a restart loses every message."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen([program("redis-server"), *options], stdout=subprocess.DEVNULL)
        wait_for_port(self.port)
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.wait()
