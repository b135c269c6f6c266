"""Reading an evidence bundle. docs/bundle.md has the format. No Django here."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from io import BufferedReader
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import orjson

from registry.errors import Refused
from registry.history.digests import Layout
from registry.history.walking import MALFORMED, Row, Unreadable

FORMAT, VERSION = "judge-registry-evidence", 1
MANIFEST, EVENTS, TABLES = "manifest.json", "events.jsonl", "tables/"
_LONGEST_LINE = 256 * 2**20


def file_of(table: str) -> str:
    return EVENTS if table == "event" else f"{TABLES}{table}.jsonl"


class Bundle:
    """A `walking.Source`."""

    def __init__(self, archive: ZipFile, scratch: sqlite3.Connection) -> None:
        self._archive, self._scratch = archive, scratch
        self._indexed: dict[tuple[str, str], int] = {}
        manifest = orjson.loads(next(self._lines(MANIFEST, whole=True)))
        if manifest["format"] != FORMAT:
            raise ValueError(manifest["format"])
        if manifest["version"] != VERSION:
            raise Refused(f"This bundle's format is version {manifest['version']}. Upgrade Judge Registry to read it.")
        self.team, self.text, self.checkpoint = str(manifest["team"]), bool(manifest["text"]), manifest["checkpoint"]
        self.layouts = {
            name: Layout(tuple(map(tuple, table["chained"])), tuple(table["floats"]))
            for name, table in manifest["tables"].items()
            if table["chained"]
        }
        listed, held = set(map(file_of, manifest["tables"])), archive.namelist()
        self.unlisted = [name for name in held if name.startswith(TABLES) and name not in {TABLES, *listed}]
        """Files that a reader might take for evidence, and that no check would cover."""
        self.unlisted += sorted({name for name in {*listed, EVENTS, MANIFEST} if held.count(name) > 1})
        scratch.execute("CREATE TABLE rows (lookup, value, id, line, PRIMARY KEY (lookup, value, id)) WITHOUT ROWID")

    def events(self) -> Iterator[Row]:
        return self.rows("event")

    def rows(self, table: str) -> Iterator[Row]:
        for number, line in enumerate(self._lines(file_of(table)), 1):
            try:
                yield orjson.loads(line)
            except orjson.JSONDecodeError as error:
                raise Unreadable(f"line {number} of {file_of(table)} is not JSON") from error

    def find(self, table: str, column: str, values: Sequence[int]) -> Iterator[Row]:
        """Through a temporary index on disk, so that a file is read once however many records need it."""
        if not (lookup := self._indexed.get((table, column))):
            lookup = self._indexed[table, column] = len(self._indexed) + 1
            self._scratch.executemany(
                "INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?)",
                ((lookup, row[column], row["id"], orjson.dumps(row | {"content": None})) for row in self.rows(table)),
            )
        for value in values:
            found = self._scratch.execute(
                "SELECT line FROM rows WHERE lookup = ? AND value = ? ORDER BY id", (lookup, value)
            )
            yield from (orjson.loads(line) for (line,) in found)

    def _lines(self, name: str, whole: bool = False) -> Iterator[bytes]:
        try:
            with self._archive.open(name) as member, BufferedReader(member, 2**16) as file:  # type: ignore[type-var]
                while line := (file.read if whole else file.readline)(_LONGEST_LINE):
                    yield line
        except KeyError as error:
            raise Unreadable(f"the bundle has no {name}") from error
        except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
            raise Unreadable(f"{name} is damaged") from error


@contextmanager
def open_bundle(path: Path) -> Iterator[Bundle]:
    try:
        archive = ZipFile(path)
    except BadZipFile as error:
        raise Refused(f"{path} is not a ZIP file, or its download was cut short. Export it again.") from error
    with archive, closing(sqlite3.connect("")) as scratch:
        try:
            bundle = Bundle(archive, scratch)
        except Refused:
            raise
        except (*MALFORMED, StopIteration) as error:
            raise Refused(f"{path} is no evidence bundle: its {MANIFEST} is missing, or is not a bundle's.") from error
        yield bundle
