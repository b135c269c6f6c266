"""Appending to a team's history. Every change, and all evidence, is written inside `record`."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone

from registry.history import bulk
from registry.history.canonical import canonical, salted_digest, sha256
from registry.history.digests import GENESIS, TableDigest, summarise
from registry.history.models import Erasable, Event, Evidence
from registry.prepared import prepared
from registry.teams.models import InProject, Membership, Project, Team


def subject_key(subject: models.Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"


@prepared
def _last_event(team: Any) -> Any:
    return Event.objects.filter(team=team).order_by("-number").values_list("number", "hash")[:1]


def head_of(team: Team) -> tuple[int, str]:
    """The length of a team's history, and the hash of its last entry."""
    return next(iter(_last_event(team.pk)), (0, GENESIS))


def lock_team(team: Team) -> None:
    """Make the team's other changes wait until this transaction ends."""
    # On SQLite every transaction holds the one write lock from its start.
    if connection.features.has_select_for_update:
        Team.objects.select_for_update(no_key=True).values_list("pk").get(pk=team.pk)


class Change:
    """An event in the making."""

    def __init__(self) -> None:
        (self.event_id,) = bulk.reserve_ids(Event, 1)
        self.tables: dict[str, TableDigest] = {}
        self.details: dict[str, Any] = {}

    def about(self, subject: models.Model, /, **details: Any) -> None:
        """Name what changed. Details go into the history for good, so they hold no label and no private text."""
        self.subject = subject
        self.details |= details

    def add[E: Evidence](self, row: E) -> E:
        row.event_id = self.event_id
        if isinstance(row, Erasable):
            (row.salt,), (row.digest,) = _seal([row.content or ""], None)
        models.Model.save(row, force_insert=True)
        table = self._table(type(row))
        table.add([[getattr(row, column) for column in table.columns]])
        return row

    def add_many(self, model: type[Evidence], /, **columns: Any) -> list[int]:
        """Add rows given by column, as `bulk.insert_columns` takes them, and return their ids."""
        count = bulk.row_count(columns)
        if not count:
            return []
        if isinstance(columns.get("content"), list):
            columns["salt"], columns["digest"] = _seal(columns["content"], columns.get("fingerprint"))
        if "id" not in columns:
            columns["id"] = bulk.reserve_ids(model, count)
        columns = bulk.with_defaults(model, columns | {"event_id": self.event_id})
        bulk.insert_columns(model, **columns)
        bulk.tell_planner(model, count)
        table = self._table(model)
        table.add(bulk.rows_of(columns[column] for column in table.columns))
        return columns["id"]

    def _table(self, model: type[Evidence]) -> TableDigest:
        return self.tables.setdefault(str(model._meta.model_name), TableDigest(model.layout()))


@contextmanager
def record(actor: Membership, kind: str) -> Iterator[Change]:
    """One transaction that ends with one event. Changes follow each other; they don't nest."""
    with transaction.atomic():
        lock_team(actor.team)
        change = Change()
        yield change
        _append(actor, kind, change)


def _append(actor: Membership, kind: str, change: Change) -> None:
    length, previous = head_of(actor.team)
    subject, now = change.subject, timezone.now()
    project_id = subject.pk if isinstance(subject, Project) else None
    if isinstance(subject, InProject):
        project_id = subject.project_id
    repeated = {"number": length + 1, "kind": kind, "subject": subject_key(subject), "project_id": project_id}
    body = canonical(
        repeated
        | {
            "team": actor.team.slug,
            "previous": previous,
            "at": now.isoformat(),
            "actor": {"id": actor.user_id, "name": str(actor.user), "email": actor.user.email, "role": actor.role},
            "name": str(subject),
            "details": change.details,
            "evidence": summarise(change.tables),
        }
    )
    event = Event(
        id=change.event_id, team=actor.team, actor=actor.user, at=now, body=body, hash=sha256(body.encode()), **repeated
    )
    models.Model.save(event, force_insert=True)


def _seal(contents: list[str], fingerprints: list[str] | None) -> tuple[list[str], list[str]]:
    """A salt and a digest for each text. No text needs neither."""
    noise = secrets.token_hex(16 * len(contents))
    salts = [noise[32 * place : 32 * place + 32] if content else "" for place, content in enumerate(contents)]
    fingerprints = fingerprints or [content and sha256(content.encode()) for content in contents]
    return salts, [
        salt and salted_digest(salt, fingerprint) for salt, fingerprint in zip(salts, fingerprints, strict=True)
    ]
