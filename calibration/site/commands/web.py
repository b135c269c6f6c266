"""Run the web server alone, for an installation across machines."""

import argparse

from calibration.site.serving import cluster
from calibration.site.serving.listener import add_address_arguments, listen
lazy from calibration.site.serving.web import Web


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_address_arguments(parser)


def run(options: argparse.Namespace) -> int:
    cluster.join()
    Web(listen(options.host, options.port).detach(), graceful_timeout=25).run()
    return 0
