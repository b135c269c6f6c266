"""Start the web server, the worker and the scheduler."""

import argparse
import gc
import os
import signal
import socket
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

lazy from django.conf import settings

from calibration.site import database, home
from calibration.site.serving.children import Child
from calibration.site.serving.listener import (
    add_address_arguments,
    listen,
    local_address,
    on_every_address,
    wait_for_health,
)
from registry.errors import Refused
lazy from calibration.site.demo.loading import prepare
lazy from calibration.site.serving.scheduler import scheduling
lazy from registry.jobs.services import release_jobs
lazy from registry.teams.joining import sign_in_link
lazy from registry.teams.models import User

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--demo", action="store_true", help="serve made-up teams and judges, from a data folder of their own"
    )
    add_address_arguments(parser)


def run(options: argparse.Namespace) -> int:
    os.umask(0o077)
    for number in _STOP_SIGNALS:
        signal.signal(number, _stop)
    folder = home.home_folder(options.demo)
    with suppress(KeyboardInterrupt), home.sole_server(folder), listen(options.host, options.port) as listener:
        os.environ[home.VARIABLE] = str(folder)
        if not os.environ.get(home.URL_VARIABLE):
            os.environ[home.URL_VARIABLE] = f"http://{local_address(listener)}"
            if on_every_address(listener):
                print(f"To let other machines in, set {home.URL_VARIABLE} to the address they use.", file=sys.stderr)
        database.connect()
        if options.demo and database.holds_real_data():
            raise Refused(
                f"The database of {folder} holds real data. For the demo, set {home.VARIABLE} to a new folder."
            )
        database.upgrade()
        home.remember_url(folder, home.public_url(folder))
        _serve(listener, folder, options.demo)
    # Or Python spends half a second collecting what the system frees anyway.
    gc.freeze()
    return 0


def _stop(*received: object) -> None:
    # A second Ctrl-C must not cut the tidying short.
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _serve(listener: socket.socket, folder: Path, demo: bool) -> None:
    if settings.WORKERS_ARE_LOCAL:
        release_jobs()
    with ExitStack() as running:
        web = running.enter_context(Child("web", listener, grace_seconds=3))
        demo_links = _demo_links() if demo else []
        # The worker gets no time to finish: a job commits whole or not at all, and is taken up at the next start.
        worker = running.enter_context(Child("worker"))
        # Made while the children start, since a link takes as long to load every route.
        links = demo_links or _first_link()
        web.wait_until_ready()
        worker.wait_until_ready()
        wait_for_health(listener)
        running.enter_context(scheduling())
        _announce(folder, links)
        while True:
            # Not `signal.pause`, which sleeps on where the signal lands in another thread.
            time.sleep(0.5)


def _first_link() -> list[tuple[str, str]]:
    return [] if User.objects.exists() else [("Create the first account (this link works once)", sign_in_link(None))]


def _demo_links() -> list[tuple[str, str]]:
    print("Preparing the demo…", flush=True)
    return prepare()


def _announce(folder: Path, links: list[tuple[str, str]]) -> None:
    lines = [f"Judge Registry is at {home.public_url(folder)}", f"Its data is in {folder}", ""]
    for place, (description, link) in enumerate(links):
        lines += [f"{description}:", f"  {link}", ""] if place == 0 else [f"{description}: {link}"]
    lines += [""] if lines[-1] else []
    print(*lines, "Press Ctrl-C to stop.", sep="\n", flush=True)
