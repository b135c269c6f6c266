"""Which of a table's rows are items that the project has already."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import orjson

from labelling.items.models import Item
from labelling.tables.rows import Row
from registry.history.bulk import among, in_batches, look_up
from registry.history.canonical import canonical_bytes, sha256
from registry.teams.encryption import keyed_digest
from registry.teams.models import Project

_TWINS_ID = re.compile(r"[0-9a-f]{16} #\d+")


class Known(NamedTuple):
    id: int
    origin: int
    fingerprint: str


class Matches(NamedTuple):
    """By place in the rows."""

    unchanged: dict[int, Known]
    superseded: dict[int, Known]


def match_items(project: Project, rows: list[Row]) -> Matches:
    """Fields that a row leaves out keep their stored text, so `rows` is updated to hold whole items."""
    keyed = keyed_digest(project.pk)
    _hide_digests(rows, keyed)
    known = _newest_items(project, [row.key for row in rows])
    known |= _by_text(project, [row for row in rows if row.key.startswith("text:") and row.key not in known])
    unchanged: dict[int, Known] = {}
    differing: dict[int, Known] = {}
    for place, row in enumerate(rows):
        if found := known.get(row.key):
            (unchanged if row.fingerprint in ("", found.fingerprint) else differing)[place] = found
    for places in in_batches(list(differing)):
        stored = dict(Item.objects.filter(pk__in=[differing[at].id for at in places]).values_list("pk", "content"))
        for place in places:
            fields = orjson.loads(stored[differing[place].id] or "{}") | orjson.loads(rows[place].content)
            content = canonical_bytes(fields)
            if differing[place].fingerprint in (plain := sha256(content), keyed(plain)):
                unchanged[place] = differing.pop(place)
            else:
                rows[place] = rows[place]._replace(content=content.decode(), fingerprint=plain)
    return Matches(unchanged, differing)


def _hide_digests(rows: list[Row], keyed: Callable[[str], str]) -> None:
    """The file reader makes a missing id from the text. An id outlives an erasure, so it is stored keyed."""
    for place, row in enumerate(rows):
        if row.key.startswith("text:") and row.key[5:] == row.fingerprint[:32]:
            rows[place] = row._replace(key=f"text:{keyed(row.fingerprint)}")
        elif "#" in row.key and _TWINS_ID.fullmatch(row.key):
            rows[place] = row._replace(key=f"row:{keyed(row.key)}")


def _newest_items(project: Project, keys: Sequence[str]) -> dict[str, Known]:
    known: dict[str, Known] = {}
    if not project.items.exists():
        return known
    for key, *columns in look_up(project.items.values_list("key", *Known._fields), "key", keys):
        if key not in known or known[key].id < columns[0]:
            known[key] = Known(*columns)
    return known


def _by_text(project: Project, rows: list[Row]) -> dict[str, Known]:
    """A row with no id is the item that has its very text, where just one has, even if that came with an id."""
    if not rows or not project.items.exists():
        return {}
    # An erased item's fingerprint is the keyed one that such a row has in its key.
    texts = {row.key: (row.fingerprint, row.key.removeprefix("text:")) for row in rows}
    alike = project.items.filter(fingerprint__in=among([form for forms in texts.values() for form in forms if form]))
    holders: defaultdict[str, list[Known]] = defaultdict(list)
    for newest in _newest_items(project, list(alike.values_list("key", flat=True))).values():
        holders[newest.fingerprint].append(newest)
    found = {key: holders.get(plain) or holders.get(erased, []) for key, (plain, erased) in texts.items()}
    return {key: items[0] for key, items in found.items() if len(items) == 1}
