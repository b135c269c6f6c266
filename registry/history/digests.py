"""How evidence rows become the one digest that their event holds."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import models

from registry.history.canonical import canonical_bytes, sha256
from registry.history.models import Evidence


class TableDigest:
    """The running digest of one event's rows in one table, in the order of their ids."""

    def __init__(self, model: type[Evidence], version: int | None = None) -> None:
        self.version = version or len(model.chained)
        self.columns = ("id", *model.chained[self.version - 1])
        self.count = 0
        self._hash = hashlib.sha256()
        floats = {field.attname for field in model._meta.concrete_fields if isinstance(field, models.FloatField)}
        self._floats = [place for place, column in enumerate(self.columns) if column in floats]

    def add(self, rows: Iterable[Sequence[Any]]) -> None:
        for row in map(self._spell_floats, rows) if self._floats else rows:
            self._hash.update(canonical_bytes(row))
            self.count += 1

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
    return {
        "count": sum(table.count for table in tables.values()),
        "tables": {name: {"count": table.count, "columns": table.version} for name, table in tables.items()},
        "digest": sha256(canonical_bytes({name: table.hexdigest() for name, table in tables.items()})),
    }
