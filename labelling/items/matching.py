"""Which of a table's rows are items that the project has already."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from labelling.items.models import Item
from labelling.tables.rows import Row
from registry.history.bulk import among, in_batches
from registry.history.canonical import canonical_bytes, sha256
from registry.teams.models import Project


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
            if sha256(content) == differing[place].fingerprint:
                unchanged[place] = differing.pop(place)
            else:
                rows[place] = rows[place]._replace(content=content.decode(), fingerprint=sha256(content))
    return Matches(unchanged, differing)


def _newest_items(project: Project, keys: Sequence[str]) -> dict[str, Known]:
    known: dict[str, Known] = {}
    if not project.items.exists():
        return known
    for key, *columns in project.items.filter(key__in=among(keys)).values_list("key", *Known._fields).iterator():
        if key not in known or known[key].id < columns[0]:
            known[key] = Known(*columns)
    return known


def _by_text(project: Project, rows: list[Row]) -> dict[str, Known]:
    """A row with no id is the item that has its very text, where just one has, even if that came with an id."""
    if not rows or not project.items.exists():
        return {}
    alike = project.items.filter(fingerprint__in=among([row.fingerprint for row in rows]))
    holders: defaultdict[str, list[Known]] = defaultdict(list)
    for newest in _newest_items(project, list(alike.values_list("key", flat=True))).values():
        holders[newest.fingerprint].append(newest)
    return {row.key: holders[row.fingerprint][0] for row in rows if len(holders[row.fingerprint]) == 1}
