"""The one JSON form that is stored and hashed. No Django here."""

import hashlib
from typing import Any

import orjson


def canonical_bytes(value: Any) -> bytes:
    """UTF-8 with sorted keys and no spaces. A NUL is escaped, so PostgreSQL can hold the text."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def canonical(value: Any) -> str:
    return canonical_bytes(value).decode()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def salted_digest(salt: str, fingerprint: str) -> str:
    """What the chain holds of private text. Once text and salt are erased, a guess can't be checked against it."""
    return sha256((salt + fingerprint).encode())
