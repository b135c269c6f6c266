"""What needs the server's key: secrets that it has to read again, and digests that outlive their text."""

from base64 import urlsafe_b64encode
from collections.abc import Callable
from hashlib import blake2s, sha256

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac

from registry.errors import Refused

KEYED_LENGTH = 32


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(sha256(settings.ENCRYPTION_KEY.encode()).digest()))


def encrypt(secret: str) -> str:
    return secret and _cipher().encrypt(secret.encode()).decode()


def decrypt(stored: str) -> str:
    try:
        return stored and _cipher().decrypt(stored).decode()
    except InvalidToken:
        raise Refused(
            "A stored key can't be read, as the server's encryption key has changed. Enter it again."
        ) from None


def keyed_digest(project_id: int) -> Callable[[str], str]:
    """A digest that tells repeats within a project, and against which no guess can be checked without the key."""
    key = salted_hmac("digests", str(project_id), settings.ENCRYPTION_KEY, algorithm="sha256").digest()
    start = blake2s(key=key, digest_size=KEYED_LENGTH // 2)

    def digest(text: str) -> str:
        running = start.copy()
        running.update(text.encode())
        return running.hexdigest()

    return digest
