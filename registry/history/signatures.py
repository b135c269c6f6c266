"""What a checkpoint's signature covers, and whether it holds. No Django here."""

from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from registry.history.canonical import canonical_bytes

_SIGNED = {"team": str, "length": int, "head": str}


def signed_bytes(checkpoint: dict[str, Any]) -> bytes:
    return canonical_bytes({name: checkpoint[name] for name in _SIGNED})


def is_signed(checkpoint: Any) -> bool:
    """Whether it is a checkpoint, signed by the Ed25519 key that it names."""
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(checkpoint["key"]))
        key.verify(bytes.fromhex(checkpoint["signature"]), signed_bytes(checkpoint))
    except InvalidSignature, KeyError, TypeError, ValueError:
        return False
    return all(type(checkpoint[name]) is kind for name, kind in _SIGNED.items())
