"""Keeping a child process alive for as long as `serve` is, and no longer.

A child leads a process group of its own, and its standard input is a socket to `serve`: its lifeline.
It sends a byte there once it is ready, and kills its group when the other end closes.
"""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from registry.errors import Refused

logger = logging.getLogger(__name__)

_LIFELINE = 0
_RESTART_SECONDS = 1
_ROOT = Path(__file__).resolve().parents[3]


class Child:
    """Runs the module of this package that is called `name`, and hands it `sockets` by their numbers."""

    def __init__(self, name: str, *sockets: socket.socket, grace_seconds: float = 0) -> None:
        self.name = name
        self._shared = [shared.fileno() for shared in sockets]
        self._grace_seconds = grace_seconds
        self._stopping = threading.Event()
        self._starting = threading.Lock()

    def __enter__(self) -> Child:
        self._start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._starting:
            self._stopping.set()
        if self._grace_seconds:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(self._grace_seconds)
        self._clear_away()

    def wait_until_ready(self) -> None:
        """A child that can't start at all is an error. From here on, one that dies is started again."""
        if not self._lifeline.recv(1):
            raise Refused(f"The {self.name} process could not start. Its error is above.")
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def _start(self) -> None:
        self._lifeline, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.{self.name}", *map(str, self._shared)],
                stdin=theirs.fileno(),
                pass_fds=self._shared,
                env=_environment(),
                start_new_session=True,
            )

    def _keep_alive(self) -> None:
        while True:
            status = self._process.wait()
            if self._stopping.wait(_RESTART_SECONDS):
                return
            logger.warning("The %s process ended with status %s. Starting it again.", self.name, status)
            with self._starting:
                if not self._stopping.is_set():
                    self._clear_away()
                    self._start()

    def _clear_away(self) -> None:
        # macOS answers "not permitted" for a group whose members have all ended.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._lifeline.close()


def _environment() -> dict[str, str]:
    if not (_ROOT / "manage.py").exists():
        return dict(os.environ)
    # A checkout need not be the installed one, and its children must run the same code.
    return {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))}


def end_with_parent() -> None:
    """Called in the child. It holds even where `serve` is killed with no chance to tidy up."""

    def watch() -> None:
        with suppress(OSError):
            os.read(_LIFELINE, 1)
        os.killpg(0, signal.SIGKILL)

    if os.getpgrp() != os.getpid():
        sys.exit("This process is started by `judge-registry serve`.")
    threading.Thread(target=watch, daemon=True).start()


def report_ready(**signal_details: object) -> None:
    """Called in the child, as a hook of gunicorn's or Celery's."""
    os.write(_LIFELINE, b".")
