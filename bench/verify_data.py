"""A long history for the verify benchmark. Runs inside the installation."""

import time
from hashlib import sha256 as hasher
from typing import Any

from django.db import connection, transaction

from bench.label_data import fill_set
from labelling.items.models import Item
from labelling.labels.models import Blind, Label
from labelling.queue.answers import Answer
from labelling.queue.services import save_label
from registry.history.bulk import insert_columns, reserve_ids
from registry.history.canonical import canonical, canonical_bytes, sha256
from registry.history.chain import head_of
from registry.history.digests import TableDigest, summarise
from registry.history.models import Event
from registry.rubrics.models import Rubric
from registry.teams.models import Membership

ITEMS = 10_000


def start(owner: Membership, rubric: Rubric) -> None:
    target = fill_set(owner, rubric, "answers", ITEMS)
    save_label(owner, target.entries.earliest("id"), Answer("pass", note="It gives the parcel's status."), Blind.YES)


@transaction.atomic
def lengthen(length: int) -> None:
    """Chain copies of the label and its event. Through the service, that would take minutes."""
    label: Any = Label.objects.values().earliest("id")
    event = Event.objects.get(pk=label["event_id"])
    last, previous = head_of(event.team)
    numbers = list(range(last + 1, length + 1))
    event_ids, label_ids = reserve_ids(Event, len(numbers)), reserve_ids(Label, len(numbers))
    bodies, hashes, layout = [], [], Label.layout()
    for number, pk in zip(numbers, label_ids, strict=True):
        digest = TableDigest(layout)
        digest.add([[pk, *(label[column] for column in digest.columns[1:])]])
        changed = {"number": number, "previous": previous, "evidence": summarise({"label": digest})}
        bodies.append(canonical(event.entry | changed))
        hashes.append(previous := sha256(bodies[-1].encode()))
    same = Event.objects.values("team_id", "kind", "actor_id", "project_id", "subject").get(pk=event.pk)
    at = connection.ops.adapt_datetimefield_value(event.at)
    insert_columns(Event, id=event_ids, number=numbers, body=bodies, hash=hashes, at=at, **same)
    insert_columns(Label, **label | {"id": label_ids, "event_id": event_ids})


def floor() -> tuple[float, float]:
    """Seconds, and seconds of CPU, to read and hash the same rows."""
    started, used = time.perf_counter(), time.process_time()
    for model in (Event, Label, Item):
        for row in model._base_manager.values_list().iterator(2000):
            hasher(canonical_bytes(row)).hexdigest()
    return time.perf_counter() - started, time.process_time() - used
