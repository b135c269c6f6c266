"""A team's history and evidence in the live database, as a source to walk or to export."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet

from registry.history.bulk import among, in_batches
from registry.history.chain import head_of
from registry.history.models import AppendOnly, Erasable, Event, Evidence
from registry.history.triggers import append_only_models
from registry.history.walking import EVENT_COLUMNS, Row
from registry.teams.models import Team, User

_ROWS_AT_ONCE = 2000
_TEXTS_AT_ONCE = 500


class Database:
    """The history as long as it is now. What is written meanwhile is left out, and no cursor stays open."""

    def __init__(self, team: Team, text: bool = True) -> None:
        self._team, self.team, self.text, self.head = team, team.slug, text, head_of(team)
        self.models = {str(model._meta.model_name): model for model in append_only_models() if model is not Event}
        self.layouts = {name: model.layout() for name, model in self.models.items() if issubclass(model, Evidence)}

    def events(self) -> Iterator[Row]:
        events = self._team.events.filter(number__lte=self.head[0])
        for event in _paged(events, EVENT_COLUMNS, "number", _ROWS_AT_ONCE):
            event["at"] = event["at"].isoformat()
            yield event

    def rows(self, table: str) -> Iterator[Row]:
        model = self.models[table]
        # Building the query below takes twenty times as long, and most installations leave some features unused.
        if not model._base_manager.exists():
            return iter(())
        with_text = self.text and issubclass(model, Erasable)
        columns = (*_columns(model), *("content", "salt") * with_text)
        rows = model._base_manager.filter(self._ours(model))
        return _paged(rows, columns, "id", _TEXTS_AT_ONCE if with_text else _ROWS_AT_ONCE)

    def find(self, table: str, column: str, values: Sequence[int]) -> Iterator[Row]:
        rows: QuerySet[Any, Any]
        if table == "event":
            rows = self._team.events.values(*EVENT_COLUMNS)
        else:
            rows = self.models[table]._base_manager.values(*_columns(self.models[table]))
        for batch in in_batches(values):
            yield from rows.filter(**{f"{column}__in": among(batch)}).order_by("id").iterator()

    def _ours(self, model: type[AppendOnly]) -> Q:
        """What the team's events wrote, and whatever else hangs on the team: a row slipped in may name any event."""
        hangs_on_team = Q(pk__in=[])
        if path := _path_to_team(model):
            key, *further = path
            parents = key.related_model._base_manager.filter(pk=OuterRef(key.attname))
            lookup = "__".join(each.name for each in further) or "pk"
            hangs_on_team = Q(Exists(parents.filter(**{lookup: self._team.pk})))
        if not issubclass(model, Evidence):
            return hangs_on_team
        event = Event.objects.filter(pk=OuterRef("event_id"), team=self._team)
        return Q(Exists(event.filter(number__lte=self.head[0]))) | (hangs_on_team & ~Q(Exists(event)))


def _columns(model: type[AppendOnly]) -> tuple[str, ...]:
    """Of evidence, only what the chain covers: an item's unsalted fingerprint stays behind."""
    if issubclass(model, Evidence):
        return ("id", "event_id", *dict.fromkeys(column for columns in model.chained for column in columns))
    return tuple(field.attname for field in model._meta.concrete_fields)


def _path_to_team(model: type[models.Model]) -> list[Any]:
    """The shortest run of required keys that leads to a team, other than through an event."""
    paths: deque[tuple[Any, list[Any]]] = deque([(model, [])])
    while paths:
        reached, path = paths.popleft()
        if reached is Team:
            return path
        keys = [field for field in reached._meta.concrete_fields if field.is_relation and not field.null]
        paths.extend((key.related_model, [*path, key]) for key in keys if key.related_model not in (Event, User))
    return []


def _paged(rows: QuerySet[Any], columns: Sequence[str], key: str, size: int) -> Iterator[Row]:
    ordered = rest = rows.order_by(key).values_list(*columns)
    while page := list(rest[:size]):
        rest = ordered.filter(**{f"{key}__gt": page[-1][columns.index(key)]})
        yield from map(dict, map(zip, repeat(columns), page))
        if len(page) < size:
            return
