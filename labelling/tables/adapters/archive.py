"""The files in a ZIP that is no workbook."""

import io
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from labelling.tables.errors import TableError, quoted
from labelling.tables.limits import MOST_BYTES, MOST_UNZIPPED_BYTES

Members = dict[str, Callable[[], bytes]]


def members_of(data: bytes) -> Members:
    """Empty for a workbook or a damaged archive, which the workbook's reader reports on."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception:
        return {}
    parts = [part for part in archive.infolist() if not _is_clutter(part.filename)]
    if any(part.filename.lower() == "xl/workbook.xml" for part in parts):
        return {}
    if sum(part.file_size for part in parts) > MOST_UNZIPPED_BYTES or any(
        part.file_size > MOST_BYTES for part in parts
    ):
        raise TableError(
            f"The archive unpacks to more than {MOST_UNZIPPED_BYTES >> 20:,} MB, "
            f"or holds a file of more than {MOST_BYTES >> 20} MB. Split it."
        )
    return {part.filename: partial(_read, archive, part) for part in parts}


def _is_clutter(name: str) -> bool:
    return name.endswith("/") or PurePosixPath(name).name.startswith(".")


def _read(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(part) as member:
            return member.read(part.file_size)
    # Each method of packing has errors of its own.
    except Exception as error:
        raise TableError(
            f"{quoted(part.filename)} in the archive is damaged, or has a password. Pack the files again."
        ) from error
