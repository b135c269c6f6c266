"""The listening socket. `serve` holds it, so requests wait while the web server starts again."""

import argparse
import errno
import socket
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address

from calibration.site.home import DEFAULT_PORT
from registry.errors import Refused

_HEALTH_SECONDS = 60


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_port, default=DEFAULT_PORT, metavar="N", help="default: %(default)s; 0 takes a free one")
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s, this machine only)")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from error
        raise Refused(f"Can't listen on {host}, port {port}: {error.strerror}.") from error


def on_every_address(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_unspecified


def local_address(listener: socket.socket) -> str:
    """The `host:port` at which this machine reaches the socket."""
    host, port = listener.getsockname()[:2]
    if listener.family == socket.AF_INET6:
        return f"[{'::1' if on_every_address(listener) else host}]:{port}"
    return f"{'127.0.0.1' if on_every_address(listener) else host}:{port}"


def wait_for_health(listener: socket.socket) -> None:
    with closing(HTTPConnection(local_address(listener), timeout=_HEALTH_SECONDS)) as web:
        try:
            web.request("GET", "/healthz", headers={"Host": "localhost"})
            status = web.getresponse().status
        except (OSError, HTTPException) as error:
            raise Refused(f"The web server doesn't answer: {error}") from error
    if status != 200:
        raise Refused(f"The web server answers /healthz with status {status}.")
