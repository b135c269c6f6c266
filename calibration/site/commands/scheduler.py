"""Run the scheduler alone, for an installation across machines."""

import argparse
import signal
import threading
from contextlib import suppress

from calibration.site.serving import cluster
lazy from calibration.site.serving.scheduler import Scheduler


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "One is enough. A second one waits, and takes over when the first ends."


def run(options: argparse.Namespace) -> int:
    cluster.join()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        Scheduler().run_until(threading.Event())
    return 0
