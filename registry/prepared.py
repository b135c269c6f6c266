"""Queries that run on every keystroke of a labeller. Building one in the ORM takes ten times as long as running it."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import IntegerField, QuerySet
from django.db.models.expressions import RawSQL

from registry.history.bulk import among


class _Slot(NamedTuple):
    place: int


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Compile a `values_list` query once. Its arguments go only into lookups: ids, or lists of ids for `__in`."""
    compiled: list[Any] = []

    @wraps(build)
    def rows(*ids: int | Sequence[int]) -> list[Any]:
        if not compiled:
            slots = [
                RawSQL("%s" if isinstance(given, int) else among([0]).sql, [_Slot(place)], IntegerField())
                for place, given in enumerate(ids)
            ]
            compiled[:] = build(*slots).query.sql_with_params()
        # No row has the id 0.
        values = [given if isinstance(given, int) else among(given or [0]).params[0] for given in ids]
        sql, parameters = compiled
        with connection.cursor() as cursor:
            cursor.execute(sql, [values[each.place] if isinstance(each, _Slot) else each for each in parameters])
            return cursor.fetchall()

    return rows
