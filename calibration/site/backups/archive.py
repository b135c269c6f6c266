"""A backup's file: a ZIP with a manifest, the keys, and each table as JSON Lines. No Django here."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import orjson

from registry.errors import Refused

FORMAT = "judge-registry backup 1"
_MANIFEST = "manifest.json"
_KEY = re.compile(r"keys/([^/]+)\.key")


class Archive:
    def __init__(self, file: ZipFile) -> None:
        self._file = file

    @classmethod
    @contextmanager
    def writing(cls, path: Path) -> Iterator[Archive]:
        """The file appears whole or not at all, and only its owner can read it."""
        if path.exists():
            raise Refused(f"{path} exists already. Give another name.")
        if not path.parent.is_dir():
            raise Refused(f"There is no folder {path.parent}. Make it first.")
        with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
            try:
                with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as file:
                    yield cls(file)
                draft.flush()
                os.fsync(draft.fileno())
                Path(draft.name).rename(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)

    @classmethod
    @contextmanager
    def reading(cls, path: Path) -> Iterator[Archive]:
        try:
            with ZipFile(path) as file:
                archive = cls(file)
                if _MANIFEST not in file.namelist() or archive.manifest().get("format") != FORMAT:
                    raise Refused(f"{path} is not a backup that this version of Judge Registry can read.")
                if damaged := file.testzip():
                    raise BadZipFile(f"{damaged} fails its checksum")
                yield archive
        except (BadZipFile, zlib.error, EOFError, orjson.JSONDecodeError) as error:
            raise Refused(f"{path} is damaged, or is not a backup: {error}.") from None

    def add_manifest(self, **facts: Any) -> None:
        self._file.writestr(_MANIFEST, orjson.dumps({"format": FORMAT, **facts}, option=orjson.OPT_INDENT_2))

    def manifest(self) -> dict[str, Any]:
        return orjson.loads(self._file.read(_MANIFEST))

    def add_keys(self, keys: Mapping[str, str]) -> None:
        for name, key in keys.items():
            self._file.writestr(f"keys/{name}.key", key)

    def keys(self) -> dict[str, str]:
        found = filter(None, map(_KEY.fullmatch, self._file.namelist()))
        return {key[1]: self._file.read(key[0]).decode() for key in found}

    def add_table(self, table: str, batches: Iterable[list[Any]]) -> int:
        count = 0
        with self._file.open(f"tables/{table}.jsonl", "w", force_zip64=True) as lines:
            for rows in batches:
                lines.write(b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows))
                count += len(rows)
        return count

    def rows(self, table: str) -> Iterator[list[Any]]:
        with self._file.open(f"tables/{table}.jsonl") as lines:
            yield from map(orjson.loads, lines)
