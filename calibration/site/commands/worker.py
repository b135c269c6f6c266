"""Run a worker alone, for an installation across machines."""

import argparse

from calibration.site.serving import cluster
lazy from calibration.site.serving.worker import work


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "SIGTERM lets its jobs finish. If it is killed, other workers take them up."


def run(options: argparse.Namespace) -> int:
    cluster.join()
    work()
    return 0
