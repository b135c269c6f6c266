"""Checking a team's history against itself and against the evidence that it wrote."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import orjson
from django.db.models import QuerySet

from registry.history.canonical import salted_digest, sha256
from registry.history.chain import GENESIS
from registry.history.digests import TableDigest, summarise
from registry.history.models import Erasable, Event, Evidence
from registry.history.triggers import append_only_models
from registry.teams.models import Team

_EVENTS_AT_ONCE = 2000


class Break(NamedTuple):
    number: int
    reason: str

    def __str__(self) -> str:
        return f"broken at entry {self.number}: {self.reason}"


def find_break(team: Team) -> Break | None:
    """The first entry that doesn't hold, or None where the history is consistent with itself."""
    number, previous = 0, GENESIS
    for events in _pages(team):
        written, rewritten = _evidence_of(events)
        for event in events:
            number += 1
            if event.number != number:
                return Break(number, "it is missing")
            if sha256(event.body.encode()) != event.hash or not _columns_match(event):
                return Break(number, "it was changed")
            if _claim(event, "previous") != previous:
                return Break(number, "it doesn't follow the entry before it")
            if event.pk in rewritten or summarise(written[event.pk]) != _claim(event, "evidence"):
                return Break(number, "the evidence that it wrote was changed")
            previous = event.hash
    return None


def _pages(team: Team) -> Iterator[list[Event]]:
    events = team.events.order_by("number").iterator(_EVENTS_AT_ONCE)
    while page := list(islice(events, _EVENTS_AT_ONCE)):
        yield page


def _claim(event: Event, *path: str) -> Any:
    """A value in the entry, or None. A forged entry may have any shape."""
    try:
        found = event.entry
        for name in path:
            found = found[name]
    except (orjson.JSONDecodeError, KeyError, TypeError):
        return None
    return found


def _columns_match(event: Event) -> bool:
    return (
        all(_claim(event, column) == getattr(event, column) for column in ("number", "kind", "subject", "project_id"))
        and _claim(event, "at") == event.at.isoformat()
        and _claim(event, "actor", "id") == event.actor_id
    )


def _evidence_of(events: list[Event]) -> tuple[dict[int, dict[str, TableDigest]], set[int]]:
    """Each event's digests as its rows stand now, and the events whose private text no longer fits its digest."""
    by_id = {event.pk: event for event in events}
    written: dict[int, dict[str, TableDigest]] = defaultdict(dict)
    rewritten = set()
    for model in append_only_models():
        if not issubclass(model, Evidence):
            continue
        name, erasable = str(model._meta.model_name), issubclass(model, Erasable)
        rows: QuerySet[Any, Any] = model._default_manager.filter(event__in=list(by_id)).order_by("event", "id").values()
        for row in rows.iterator():
            tables = written[row["event_id"]]
            if name not in tables:
                version = _claim(by_id[row["event_id"]], "evidence", "tables", name, "columns")
                known = isinstance(version, int) and 0 < version <= len(model.chained)
                tables[name] = TableDigest(model, version if known else None)
            tables[name].add([[row[column] for column in tables[name].columns]])
            if erasable and not _text_fits(row):
                rewritten.add(row["event_id"])
    return written, rewritten


def _text_fits(row: dict[str, Any]) -> bool:
    if row["content"] is None:
        return True
    return row["digest"] == (row["content"] and salted_digest(row["salt"] or "", sha256(row["content"].encode())))
