"""How evidence rows become the one digest that their event holds. No Django here."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from registry.history.canonical import canonical_bytes, sha256

GENESIS = "0" * 64


class Layout(NamedTuple):
    """A table's declared lists of chained columns, oldest first, and which columns hold floats."""

    chained: tuple[tuple[str, ...], ...]
    floats: tuple[str, ...]


@cache
def _columns(layout: Layout, version: int) -> tuple[tuple[str, ...], bytes, list[int], Any]:
    columns = ("id", *layout.chained[version - 1])
    floats = [place for place, name in enumerate(columns) if name in layout.floats]
    return columns, canonical_bytes(columns), floats, itemgetter(*columns)


class TableDigest:
    """The running digest of one event's rows in one table, in the order of their ids."""

    def __init__(self, layout: Layout, version: int | None = None) -> None:
        self.version, self.count = version or len(layout.chained), 0
        self.columns, names, self._floats, self._values_of = _columns(layout, self.version)
        # The names come first, or a bundle could pass one column off as another.
        self._hash = hashlib.sha256(names)

    def add(self, rows: Iterable[Sequence[Any]]) -> None:
        for row in map(self._spell_floats, rows) if self._floats else rows:
            self._hash.update(canonical_bytes(row))
            self.count += 1

    def add_named(self, row: dict[str, Any]) -> None:
        self.add((self._values_of(row),))

    def _spell_floats(self, row: Sequence[Any]) -> list[Any]:
        # JSON libraries differ in how they write a float, and SQLite drops the sign of a zero.
        spelt = list(row)
        for place in self._floats:
            if spelt[place] is not None:
                spelt[place] = repr(spelt[place] + 0.0)
        return spelt

    def hexdigest(self) -> str:
        return self._hash.hexdigest()


def summarise(tables: dict[str, TableDigest]) -> dict[str, Any]:
    """What an event says of the evidence that it wrote."""
    count, described, digests = 0, {}, {}
    for name, table in tables.items():
        count += table.count
        described[name], digests[name] = {"count": table.count, "columns": table.version}, table.hexdigest()
    return {"count": count, "tables": described, "digest": sha256(canonical_bytes(digests))}
