"""The real `judge-registry serve`, from this checkout, with a data folder and a database of its own."""

# mypy: allow-untyped-defs

import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from urllib.parse import urlsplit

import psutil

CHECKOUT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, str(CHECKOUT / "manage.py")]
_NOT_INHERITED = ("JUDGE_REGISTRY_", "CELERY_", "DJANGO_", "EMAIL_URL")


def eventually(check, seconds=30):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s."
        time.sleep(0.05)
    return result


class Installation:
    """A data folder and its database, on which servers and commands run."""

    def __init__(self, home, variables):
        self.home = home
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
        self.environment = {**inherited, "JUDGE_REGISTRY_HOME": str(home), **variables}

    def command(self, *arguments):
        return subprocess.run([*COMMAND, *arguments], env=self.environment, capture_output=True, text=True, timeout=600)

    def python(self, code):
        """Run code with Django set up on this installation, and return what it prints."""
        done = self.command("shell", "--no-imports", "--command", code)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    @contextmanager
    def serve(self, *arguments, seconds=180):
        with NamedTemporaryFile("ab") as log:
            process = subprocess.Popen(
                [*COMMAND, "serve", "--port", "0", *arguments], env=self.environment, stdout=log, stderr=log
            )
            server = Server(self, process, Path(log.name))
            try:
                eventually(lambda: "Ctrl-C" in server.output or process.poll() is not None, seconds)
                assert process.poll() is None, server.output
                yield server
            except BaseException:
                print(server.output)
                raise
            finally:
                server.stop()


class Server:
    def __init__(self, installation, process, log):
        self.installation = installation
        self.process = process
        self._log = log

    @property
    def output(self):
        return self._log.read_text()

    @property
    def url(self):
        return re.search(r"is at (\S+)", self.output)[1]

    @property
    def links(self):
        """The printed sign-in links by their descriptions, the main one first."""
        return dict(re.findall(r"^(.+):\s+(http\S+/enter/\S+)$", self.output, re.MULTILINE))

    @property
    def link(self):
        return next(iter(self.links.values()))

    @property
    def children(self):
        """The process ids of `web` and `worker`. Each leads a process group."""
        found = {}
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if name := re.search(r"serving\.(\w+)", " ".join(child.cmdline())):
                    found[name[1]] = child.pid
        return found

    @property
    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()


@contextmanager
def installation(**variables):
    """An empty installation, with these environment variables."""
    with TemporaryDirectory(prefix="judge-registry-server-") as home, _fresh_database() as url:
        yield Installation(Path(home).resolve(), {"DATABASE_URL": url, **variables})


@contextmanager
def running_server(*arguments, **variables):
    """`serve` with these arguments and environment variables, on an empty installation and a free port."""
    with installation(**variables) as fresh, fresh.serve(*arguments) as server:
        yield server


@contextmanager
def _fresh_database():
    if not (url := os.environ.get("DATABASE_URL")):
        yield ""
        return
    import psycopg

    name = f"test_server_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(url)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
