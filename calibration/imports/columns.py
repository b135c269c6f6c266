"""A mapping as a page shows it: for each column a role, and whose answer it holds."""

from collections import defaultdict
from typing import Any, NamedTuple

from labelling.tables.clues import owner_in
from labelling.tables.errors import TableError, quoted
from labelling.tables.mapping import Mapping
from registry.rubrics.scales import fold

_LISTS = {"field": "fields", "slice": "slices", "rank": "ranks"}
_SINGLE = ("id", "group", "split", "reference", "reference_note")
RATER_ROLES = ("label", "note")
JUDGE_ROLES = ("verdict", "score", "reasoning", "confidence", "swapped")

ROLES = {
    "The item": {
        "id": "Its id",
        "field": "Text that people and the judge see",
        "slice": "A slice, to break figures down by",
        "group": "Its group: a conversation or a query",
        "field+group": "A query: text, and its group",
        "rank": "Its rank in a search",
        "split": "Its split",
    },
    "People": {
        "label": "A person's label",
        "note": "A person's note",
        "reference": "The adjudicated label",
        "reference_note": "The reason for the adjudicated label",
    },
    "A judge": {
        "verdict": "A judge's verdict",
        "score": "A judge's score",
        "reasoning": "A judge's reasoning",
        "confidence": "A judge's confidence",
        "swapped": "A judge's verdict in the swapped order",
    },
}
_WORDS = {role: words for group in ROLES.values() for role, words in group.items()}


class Column(NamedTuple):
    role: str = ""
    whose: str = ""
    threshold: float | None = None


def columns_of(mapping: Mapping) -> dict[str, Column]:
    found = {column: Column(role) for role, name in _LISTS.items() for column in getattr(mapping, name)}
    found |= {getattr(mapping, role): Column(role) for role in _SINGLE}
    if mapping.group in mapping.fields:
        found[mapping.group] = Column("field+group")
    for rater in mapping.raters:
        found |= {getattr(rater, role): Column(role, rater.name) for role in RATER_ROLES}
    for judge in mapping.judges:
        found |= {getattr(judge, role): Column(role, judge.name, judge.threshold) for role in JUDGE_ROLES}
    return found


def mapping_of(columns: dict[str, Column], words: dict[str, str]) -> Mapping:
    parts: dict[str, Any] = {name: [] for name in _LISTS.values()}
    raters: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    judges: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    # Notes and reasoning go last, so that one with no name can join whoever its header names, or the only one.
    for header, column in sorted(columns.items(), key=lambda each: each[1].role not in ("label", "verdict", "score")):
        for role in filter(None, column.role.split("+")):
            if role in _LISTS:
                parts[_LISTS[role]].append(header)
                continue
            holder = parts if role in _SINGLE else _owner(raters if role in RATER_ROLES else judges, header, column)
            if role in holder:
                raise TableError(f"{quoted(holder[role])} and {quoted(header)} can't both be “{_WORDS[role]}”.")
            holder[role] = header
            if role == "score":
                holder["threshold"] = column.threshold
    people = [{"label": "", **rater} for rater in raters.values()]
    return Mapping.from_dict(parts | {"raters": people, "judges": list(judges.values()), "words": words})


def _owner(owners: defaultdict[str, dict[str, Any]], header: str, column: Column) -> dict[str, Any]:
    name = column.whose or header
    if not column.whose and column.role not in ("label", "verdict", "score"):
        named = [each for each in owners if owner_in(each) and owner_in(each) == owner_in(header)] or list(owners)
        if len(named) != 1:
            raise TableError(f"Say whose the column {quoted(header)} is, by the name beside their label or verdict.")
        (name,) = named
    owners[fold(name)].setdefault("name", name)
    return owners[fold(name)]
