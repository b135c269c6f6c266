"""Secrets that the server has to read again, such as providers' keys."""

from base64 import urlsafe_b64encode
from hashlib import sha256

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings

from registry.errors import Refused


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
