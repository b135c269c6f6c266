"""Numbering versions, and saying what changed between two."""

import re
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from django.db.models import Manager

from registry.errors import Refused
from registry.history.chain import Change
from registry.history.models import Version

LONGEST_NOTE = 2000


class Piece(NamedTuple):
    state: str
    """`same`, `removed` or `added`."""
    text: str


def newest[V: Version](versions: Manager[V]) -> V:
    return versions.latest("number")


def add_version[V: Version](change: Change, versions: Manager[V], version: V, based_on: int | None = None) -> V:
    """Add the next version. `based_on` is the one that the editor saw, so that nobody's edit is lost."""
    last = versions.order_by("number").last()
    if last and based_on not in (None, last.number):
        raise Refused(f"Version {last.number} was saved while you were editing version {based_on}. Read it first.")
    if last and last.describe() == version.describe():
        raise Refused(f"Nothing has changed since version {last.number}.")
    version.number = last.number + 1 if last else 1
    change.details["version"] = version.number
    return change.add(version)


def with_changes[V: Version](versions: Manager[V], shown: int | None = None) -> dict[str, Any]:
    """One version, the newest by default, with what it changed and the list of all."""
    listed = list(versions.select_related("event__actor").order_by("-number"))
    place = next((place for place, version in enumerate(listed) if version.number == shown), 0)
    changes = difference(listed[place + 1], listed[place]) if place + 1 < len(listed) else {}
    return {"versions": listed, "version": listed[place] if listed else None, "changes": changes}


def difference(older: Version, newer: Version) -> dict[str, list[Piece]]:
    """The parts that differ, word by word."""
    before, after = older.describe(), newer.describe()
    return {
        heading: _compare_words(before.get(heading, ""), after.get(heading, ""))
        for heading in after | before
        if before.get(heading) != after.get(heading)
    }


def _compare_words(before: str, after: str) -> list[Piece]:
    old, new = re.findall(r"\S+\s*|\s+", before), re.findall(r"\S+\s*|\s+", after)
    pieces = []
    # A word is the same whatever space follows it, or adding to a text would strike out its last word.
    matcher = SequenceMatcher(None, [word.rstrip() for word in old], [word.rstrip() for word in new])
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation != "equal":
            pieces.append(Piece("removed", "".join(old[old_start:old_end])))
        pieces.append(Piece("same" if operation == "equal" else "added", "".join(new[new_start:new_end])))
    return [piece for piece in pieces if piece.text]
