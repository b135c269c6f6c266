"""Bytes to lines of text, decoded as they are read so that no copy of the whole file is held."""

import io
from collections.abc import Iterator

import chardet

from labelling.tables.cells import encodable
from labelling.tables.errors import TableError

SAVE_AGAIN = "Save it as CSV UTF-8, XLSX, JSON or JSON Lines."


class Text:
    """A file's lines, with their endings. It can be read more than once."""

    def __init__(self, data: bytes) -> None:
        encoding = chardet.detect(data, max_bytes=len(data))["encoding"]
        if encoding is None:
            raise TableError(f"The file is neither text nor a workbook. {SAVE_AGAIN}")
        self._data, self._encoding = data, encoding

    def __iter__(self) -> Iterator[str]:
        lines = io.TextIOWrapper(io.BytesIO(self._data), self._encoding, newline="")
        try:
            # Only UTF-7 can decode to half of a surrogate pair.
            yield from map(encodable, lines) if self._encoding.lower() == "utf-7" else lines
        except UnicodeError:
            raise TableError(f"Part of the file is not valid {self._encoding} text. {SAVE_AGAIN}") from None
