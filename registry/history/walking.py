"""Walking a history beside the evidence that it wrote, in flat memory. No Django here: a bundle is walked alike."""

from collections.abc import Collection, Iterator, Sequence
from heapq import heapify, heappop, heapreplace
from typing import Any, NamedTuple, Protocol

import orjson

from registry.history.canonical import salted_digest, sha256
from registry.history.digests import GENESIS, Layout, TableDigest, summarise

Row = dict[str, Any]

EVENT_COLUMNS = ("id", "number", "kind", "subject", "project_id", "actor_id", "at", "body", "hash")
MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""Forged data may have any shape, and that makes it broken, not the checker."""

_NOTHING = summarise({})


class Source(Protocol):
    """One team's history and evidence: the live database, or a bundle."""

    team: str
    text: bool
    """Whether rows come with their private text."""
    layouts: dict[str, Layout]
    """The tables whose rows are written by events."""

    def events(self) -> Iterator[Row]: ...

    def rows(self, table: str) -> Iterator[Row]:
        """In the order of their ids, which is also the order of their events."""

    def find(self, table: str, column: str, values: Sequence[int]) -> Iterator[Row]:
        """The rows with one of these values, without their text. Those of one value come in the order of their ids."""


class Break(NamedTuple):
    number: int
    reason: str

    def __str__(self) -> str:
        return f"broken at entry {self.number}: {self.reason}"


class Broken(Exception):
    def __init__(self, number: int, reason: str) -> None:
        self.found = Break(number, reason)


class Unreadable(ValueError):
    """A source can't give its next row."""


def number_of(source: Source, event_id: int) -> int | None:
    return next((event["number"] for event in source.find("event", "id", [event_id])), None)


class Walk:
    """`run` raises `Broken` at the first entry that doesn't hold."""

    def __init__(self, source: Source, remembered: Collection[int] = ()) -> None:
        self.source, self._remembered = source, remembered
        self.length, self.head, self.rows, self.texts = 0, GENESIS, 0, 0
        self.hashes = {0: GENESIS}
        """Those of the `remembered` entries."""
        self.erased: dict[tuple[str, int], int] = {}
        """For each table and id whose text is gone, the entry that wrote it."""
        self._waiting: list[tuple[int, str, Row, Iterator[Row]]] = []
        """A heap with each table's next row, by its event."""

    def run(self) -> Walk:
        try:
            for table in self.source.layouts:
                if (row := next(rows := self.source.rows(table), None)) is not None:
                    self._waiting.append((row["event_id"], table, row, rows))
            heapify(self._waiting)
            for event in self.source.events():
                self._step(event, self.length + 1)
            if self._waiting:
                raise self._stray()
        except Unreadable as error:
            raise Broken(self.length + 1, str(error)) from error
        except MALFORMED as error:
            raise Broken(self.length + 1, "it, or the evidence that it wrote, is malformed") from error
        return self

    def _step(self, event: Row, number: int) -> None:
        if event["number"] != number:
            raise Broken(number, f"it is missing or out of order: entry {event['number']} stands in its place")
        if sha256(event["body"].encode()) != event["hash"]:
            raise Broken(number, "it was changed")
        entry = orjson.loads(event["body"])
        if entry["number"] != number:
            raise Broken(number, f"it is out of order: it holds the text of entry {entry['number']}")
        if not self._columns_match(event, entry):
            raise Broken(number, "it was changed")
        if entry["previous"] != self.head:
            raise Broken(number, "it doesn't follow the entry before it")
        claimed = entry["evidence"]
        tables = self._written(event["id"], number, claimed["tables"])
        if (found := summarise(tables) if tables else _NOTHING) != claimed:
            raise Broken(number, _difference(entry["kind"], claimed["tables"], found["tables"]))
        self.length, self.head = number, event["hash"]
        self.rows += found["count"]
        if number in self._remembered:
            self.hashes[number] = self.head

    def _columns_match(self, event: Row, entry: Row) -> bool:
        return (
            entry["team"] == self.source.team
            and entry["kind"] == event["kind"]
            and entry["subject"] == event["subject"]
            and entry["project_id"] == event["project_id"]
            and entry["at"] == event["at"]
            and isinstance(entry["actor"], dict)
            and entry["actor"]["id"] == event["actor_id"]
        )

    def _written(self, event_id: int, number: int, claimed: Row) -> dict[str, TableDigest]:
        """The digests of the event's rows as they stand now."""
        tables: dict[str, TableDigest] = {}
        waiting = self._waiting
        while waiting and waiting[0][0] <= event_id:
            of_event, table, row, rows = waiting[0]
            if of_event != event_id:
                raise self._stray()
            if (digest := tables.get(table)) is None:
                version = claimed[table]["columns"] if table in claimed else None
                digest = tables[table] = TableDigest(self.source.layouts[table], version)
            digest.add_named(row)
            if "content" in row or (self.source.text and "digest" in row):
                self._check_text(table, row, number)
            if (following := next(rows, None)) is None:
                heappop(waiting)
            else:
                heapreplace(waiting, (following["event_id"], table, following, rows))
        return tables

    def _check_text(self, table: str, row: Row, number: int) -> None:
        if (content := row.get("content")) is None:
            self.erased[table, row["id"]] = number
        elif row["digest"] != (content and salted_digest(row["salt"] or "", sha256(content.encode()))):
            raise Broken(number, f"the evidence that it wrote was changed: the text of {table} {row['id']}")
        elif content:
            self.texts += 1

    def _stray(self) -> Broken:
        event_id, table, row, _ = self._waiting[0]
        if number := number_of(self.source, event_id):
            return Broken(number, f"the evidence that it wrote was added to: {table} {row['id']}")
        return Broken(self.length + 1, f"{table} {row['id']} was written by no entry of this history")


def _difference(kind: str, claimed: Row, found: Row) -> str:
    for table in sorted(claimed | found):
        wrote, left = (tables[table]["count"] if table in tables else 0 for tables in (claimed, found))
        if wrote != left:
            return (
                f"the evidence that it wrote was changed ({kind}; rows of {table}: {wrote:,} written, {left:,} found)"
            )
    return f"the evidence that it wrote was changed ({kind}; a row of {' or '.join(sorted(claimed))})"
