"""What an auditor saved earlier: checkpoints, in whatever carried them, and the public key. No Django here."""

import re
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import chardet
import orjson

from calibration.audit.bundle import open_bundle
from registry.errors import Refused
from registry.history.signatures import is_signed
from registry.history.walking import Row

_CHECKPOINT = re.compile(r'\{[^{}]*"signature"[^{}]*\}')
_KEY = re.compile(r"[0-9a-fA-F]{64}")
_LONGEST_KEY_FILE = 200


def read_checkpoints(path: Path) -> list[Row]:
    """From a bundle, or from any text that holds some: a checkpoint's file, a gate's answer, a log, a CSV export."""
    found: list[Any]
    if path.suffix.lower() == ".xlsx":
        raise Refused(f"{path} is a workbook. Copy its checkpoint into a text file, or export it as CSV.")
    if is_zipfile(path):
        with open_bundle(path) as bundle:
            found = [bundle.checkpoint]
    else:
        text = _text_of(path).replace('""', '"').replace('\\"', '"')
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


def read_key(given: str) -> str:
    """The key in hex, or the name of a file with that or with a checkpoint."""
    if _KEY.fullmatch(given):
        return given.lower()
    if (path := Path(given)).stat().st_size < _LONGEST_KEY_FILE:
        if _KEY.fullmatch(text := _text_of(path).strip()):
            return text.lower()
        raise Refused(f"{path} holds no public key. It has 64 hexadecimal digits, and is on the team's Evidence page.")
    return read_checkpoints(path)[0]["key"]


def _text_of(path: Path) -> str:
    """Windows PowerShell saves a command's output as UTF-16."""
    data = path.read_bytes()
    return data.decode(chardet.detect(data, max_bytes=len(data) or 1)["encoding"] or "utf-8", "replace")
