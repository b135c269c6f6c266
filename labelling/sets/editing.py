"""Adding and correcting one item by hand. Both go the way of an import."""

from collections.abc import Iterable
from typing import Any

import orjson
from django.db import transaction

from labelling.items.splits import Split
from labelling.sets.adding import Addition
from labelling.sets.models import Entry, Sample, Sampling, Set
from labelling.tables.limits import LONGEST_CELL, PLAIN_NAME, is_plain
from labelling.tables.mapping import Mapping
from labelling.tables.rows import Report, Row
from registry.errors import Refused
from registry.history.canonical import canonical_bytes, sha256
from registry.history.chain import lock_team, record
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

_ROWS_FOR_NAMES = 1000


def slice_names(target: Set) -> list[str]:
    """Those of the set's newest rows."""
    stored = target.entries.order_by("-id").values_list("slices_json", flat=True)[:_ROWS_FOR_NAMES]
    return sorted({name for slices in set(stored) for name in orjson.loads(slices or "{}")})


def add_item(
    actor: Membership,
    target: Set,
    content: dict[str, Any],
    key: str = "",
    slices: dict[str, str] | None = None,
    group: str = "",
    split: str = "",
) -> Entry:
    require(actor, Can.EDIT, target.project)
    if split not in ("", *Split.values):
        raise Refused(f"Choose a split: {', '.join(Split.values)}.", "split")
    row = _row(key, content, slices or {}, group, split)
    with transaction.atomic():
        lock_team(actor.team)
        addition = _addition(target, row, content)
        if addition.superseded:
            raise Refused("Another item of this project has this id. Correct that item, or give another id.", "key")
        if not addition.new_entries:
            raise Refused("This item is in the set already.")
        return _write(actor, target, addition, "item.added")


def correct_item(
    actor: Membership, entry: Entry, content: dict[str, Any], slices: dict[str, str] | None = None, group: str = ""
) -> Entry:
    """Fields and slices that are left out stay. New text supersedes the item in every set, and needs new labels."""
    target = entry.set
    require(actor, Can.EDIT, target.project)
    with transaction.atomic():
        lock_team(actor.team)
        entry.refresh_from_db()
        row = _row(entry.item.key, entry.item.private | content, slices or {}, group or entry.group, entry.split)
        addition = _addition(target, row, content)
        if not (addition.superseded or addition.updates):
            raise Refused("Nothing has changed.")
        return _write(actor, target, addition, "item.corrected")


def _row(key: str, content: dict[str, Any], slices: dict[str, str], group: str, split: str) -> Row:
    for field, names in (("key", [key]), ("group", [group]), ("content", content), ("slices", slices)):
        if not all(map(is_plain, names)):
            raise Refused(f"An id, a group or a name has {PLAIN_NAME}.", field)
    if not all(name and name == name.strip() for name in (*content, *slices)):
        raise Refused("A field or a slice needs a name, with no space around it.", "content")
    if not any(value.strip() if isinstance(value, str) else value for value in content.values()):
        raise Refused("An item needs some text.", "content")
    try:
        text = canonical_bytes(content)
    except orjson.JSONEncodeError as error:
        raise Refused(f"This content can't be stored: {error}.", "content") from error
    if len(text) > LONGEST_CELL:
        raise Refused(f"An item that is added by hand holds at most {LONGEST_CELL:,} bytes.", "content")
    fingerprint, filled = sha256(text), {name: value for name, value in slices.items() if value}
    return Row(
        1, key or f"text:{fingerprint[:32]}", text.decode(), fingerprint, (), None, "", filled, group, {}, split, ()
    )


def _addition(target: Set, row: Row, fields: Iterable[str]) -> Addition:
    target.refresh_from_db()
    addition = Addition(target.project, target, [row], Mapping(fields=tuple(fields)), report := Report())
    if report.problems:
        raise Refused(report.problems[0].message, "split")
    return addition


def _write(actor: Membership, target: Set, addition: Addition, kind: str) -> Entry:
    with record(actor, kind) as change:
        addition.write(change, actor, target, Sample(method=Sampling.HAND_PICKED.value))
        change.about(target)
    return target.entries.get(item=addition.item_ids[0])
