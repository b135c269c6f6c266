"""Only the operator may point the server at a private address. No Django here."""

import socket
import unicodedata
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

_PRIVATE_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".home.arpa")
# Clouds keep services for their own machines here, and some or all versions of Python call them global.
_CLOUD_INTERNAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")


class AddressError(ValueError):
    """A URL may not be used. The message never repeats it, as it may hold a secret."""


def _literal(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host)
    # The C library also takes 127.1, 0x7f000001 and 2130706433 for addresses.
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and not any(address in net for net in _CLOUD_INTERNAL)
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if wrapped := address.ipv4_mapped or address.sixtofour:
        return _is_public(wrapped)
    return address.is_global and address in _GLOBAL_UNICAST


def check_host(host: str, allow_private: bool) -> None:
    """Refuse a private address or name. Call it again on what a name resolves to, when connecting."""
    host = unicodedata.normalize("NFKC", host).replace("。", ".").lower().rstrip(".")
    address = _literal(host)
    public = _is_public(address) if address else "." in host and not host.endswith(_PRIVATE_NAMES)
    if not (public or allow_private):
        raise AddressError("This address is on a private network. Only the operator of this installation can use one.")


def check_url(url: str, allow_private: bool) -> None:
    """Raise `AddressError` for what the URL alone shows. No name is looked up."""
    try:
        parts = urlsplit(url)
        # The resolver raises on a name such as a..b, where it should fail to find it.
        (parts.hostname or "").encode("idna")
        whole = parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        whole = False
    if not whole or not parts.hostname or not url.isprintable() or " " in url or "\\" in url:
        raise AddressError("Give a whole URL that starts with https:// or http://, with no spaces.")
    if "@" in parts.netloc:
        raise AddressError("Take the user name and password out of the URL. A key has a field of its own.")
    check_host(parts.hostname, allow_private)
