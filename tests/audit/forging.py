"""The same forgeries, made in the database and in a bundle."""

from zipfile import ZipFile

import orjson
from django.db import models

from calibration.audit.bundle import file_of
from registry.history.canonical import canonical, sha256
from registry.history.checking import Database
from registry.history.digests import GENESIS, TableDigest, summarise
from registry.history.triggers import append_only_models
from tests.database import without_triggers


def files_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, changes):
    files = files_of(path) | changes
    with ZipFile(path, "w") as archive:
        for name, data in files.items():
            if data is not None:
                archive.writestr(name, data)


def _rows(table):
    return next(model for model in append_only_models() if model._meta.model_name == table).objects


class InDatabase:
    arguments = ()

    def update(self, table, pk, **columns):
        with without_triggers():
            assert _rows(table).filter(pk=pk).update(**columns)

    def remove(self, table, pk):
        with without_triggers():
            assert _rows(table).filter(pk=pk)._raw_delete("default")

    def copy(self, table, pk, **columns):
        row = _rows(table).get(pk=pk)
        vars(row).update(columns, id=None)
        models.Model.save(row, force_insert=True)

    def swap(self, one, other):
        self.update("event", one.pk, number=10**6)
        self.update("event", other.pk, number=one.number)
        self.update("event", one.pk, number=other.number)


class InBundle:
    def __init__(self, path):
        self.path, self.arguments = path, (path,)

    def _edit(self, table, change):
        rows = [orjson.loads(line) for line in files_of(self.path)[file_of(table)].splitlines()]
        changed = change(rows)
        assert changed != rows
        rewrite(self.path, {file_of(table): b"".join(orjson.dumps(row) + b"\n" for row in changed)})

    def update(self, table, pk, **columns):
        self._edit(table, lambda rows: [row | columns if row["id"] == pk else row for row in rows])

    def remove(self, table, pk):
        self._edit(table, lambda rows: [row for row in rows if row["id"] != pk])

    def copy(self, table, pk, **columns):
        new = columns | {"id": 10**6}
        self._edit(table, lambda rows: rows + [row | new for row in rows if row["id"] == pk])

    def swap(self, one, other):
        places = {one.number: other.number, other.number: one.number}
        self._edit("event", lambda rows: sorted(rows, key=lambda row: places.get(row["number"], row["number"])))


def rehash(team):
    """What someone with the database can do: make every digest and hash fit the rows as they now are."""
    source, previous, written = Database(team), GENESIS, {}
    for table, layout in source.layouts.items():
        for row in source.rows(table):
            digest = written.setdefault(row["event_id"], {}).setdefault(table, TableDigest(layout))
            digest.add([[row[column] for column in digest.columns]])
    with without_triggers():
        for event in team.events.order_by("number"):
            body = canonical(event.entry | {"previous": previous, "evidence": summarise(written.get(event.pk, {}))})
            previous = sha256(body.encode())
            team.events.filter(pk=event.pk).update(body=body, hash=previous)
