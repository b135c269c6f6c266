"""What an auditor saved earlier: checkpoints, in whatever carried them, and the public key. No Django here."""

import re
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import orjson

from calibration.audit.bundle import open_bundle
from registry.errors import Refused
from registry.history.signatures import is_signed
from registry.history.walking import Row

_CHECKPOINT = re.compile(r'\{[^{}]*"signature"[^{}]*\}')


def read_checkpoints(path: Path) -> list[Row]:
    """From a bundle, or from any text that holds some: a checkpoint's file, a gate's answer, a log, a CSV export."""
    found: list[Any]
    if is_zipfile(path):
        with open_bundle(path) as bundle:
            found = [bundle.checkpoint]
    else:
        text = path.read_text("utf-8", "replace").replace('""', '"').replace('\\"', '"')
        # A checkpoint that was copied from a printed page is broken into lines.
        text = "".join(text.splitlines())
        try:
            found = [orjson.loads(each) for each in dict.fromkeys(_CHECKPOINT.findall(text))]
        except orjson.JSONDecodeError as error:
            raise Refused(f"A checkpoint in {path} is not JSON. Copy it again, whole.") from error
    if not found:
        raise Refused(f"{path} holds no checkpoint. Give a saved checkpoint, a gate's answer or an earlier bundle.")
    if not all(map(is_signed, found)):
        raise Refused(f"The signature on a checkpoint in {path} doesn't hold, so it proves nothing. Copy it again.")
    return found


def read_key(path: Path) -> str:
    """A file with the key in hex, or with a checkpoint that names it."""
    if path.stat().st_size < 100:
        if re.fullmatch(r"[0-9a-f]{64}", text := path.read_text("utf-8", "replace").strip().lower()):
            return text
        raise Refused(f"{path} holds no public key. It has 64 hexadecimal digits, and is on the team's Evidence page.")
    return read_checkpoints(path)[0]["key"]
