"""Posting a signed message to a webhook. No redirect is followed, and no reply is read."""

import hmac
import socket
import ssl
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from registry.judges.addresses import check_host

_TIMEOUT_SECONDS = 10


def post_signed(url: str, secret: str, body: bytes, allow_private: bool) -> int:
    """The reply's status. Raises `AddressError`, `OSError` or `HTTPException`."""
    parts, now = urlsplit(url), str(int(time.time()))
    host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    for address in addresses:
        check_host(address, allow_private)
    signature = hmac.digest(secret.encode(), now.encode() + b"." + body, "sha256").hex()
    headers = {"Host": parts.netloc, "Content-Type": "application/json", "X-Signature": f"t={now},sha256={signature}"}
    with closing(HTTPConnection(host, port)) as connection:
        # Dialled by the address that was checked, since a second lookup could give another.
        connection.sock = socket.create_connection(
            (min(addresses, key=lambda each: ":" in each), port), _TIMEOUT_SECONDS
        )
        if parts.scheme == "https":
            connection.sock = ssl.create_default_context().wrap_socket(connection.sock, server_hostname=host)
        connection.request("POST", (parts.path or "/") + (parts.query and f"?{parts.query}"), body, headers)
        return connection.getresponse().status
