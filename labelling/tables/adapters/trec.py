"""TREC qrels and runs, alone or zipped together. An item's id is its query's and its document's."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from labelling.tables import clues
from labelling.tables.adapters.archive import Members
from labelling.tables.adapters.pivot import Item, Kind, Pivot, Who, by_name, pair_id
from labelling.tables.cells import number_text
from labelling.tables.errors import TableError, quoted
from labelling.tables.layout import check_size
from labelling.tables.table import Table
from labelling.tables.text import Text

SOURCE = "TREC qrels or runs"
_NUMBER = r"[+-]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][+-]?\d{1,3})?"
_QREL = re.compile(rf"([^\s,;]+)\s+(?:[Qq]0|[\d.]+)\s+(\S+)\s+({_NUMBER})")
_RESULT = re.compile(rf"([^\s,;]+)\s+(?:[Qq]?0)\s+(\S+)\s+(\d{{1,9}})\s+({_NUMBER})\s+(\S+)")
_UNJUDGED = -1
_LARGEST_SCORE = 3.4e38


def recognises(text: Text) -> bool:
    return any(_QREL.fullmatch(line) or _RESULT.fullmatch(line) for _, line in islice(_lines(text), 1))


def from_members(members: Members) -> Table | None:
    texts = {}
    for name, read in members.items():
        data = read()
        try:
            texts[name] = Text(data)
        except TableError:
            return None
        if not recognises(texts[name]):
            return None
    return from_files(texts) if texts else None


def from_files(texts: dict[str, Text]) -> Table:
    pivot, taken = Pivot(SOURCE), set[str]()
    for name, text in texts.items():
        if _QREL.fullmatch(next(_lines(text))[1]):
            stem = re.sub(r"(?i)\.(txt|tsv)$", "", PurePosixPath(name).name)
            rater = re.sub(r"(?i)[._-]?qrels?[._-]?", " ", stem).strip() or "qrels"
            _add_qrels(pivot, name, text, _who(name if rater in taken else rater))
            taken.add(rater)
        else:
            _add_run(pivot, name, text, taken)
    return pivot.table()


def _who(name: str) -> Who:
    """Qrels don't say whose they are. Only their file's name can."""
    who = by_name(name)
    is_human = who.kind == Kind.UNKNOWN and not clues.PEOPLE.isdisjoint(clues.tokens(name))
    return Who(name, Kind.PERSON) if is_human else who


def _add_qrels(pivot: Pivot, name: str, text: Text, who: Who) -> None:
    for number, (query, document, grade) in _matches(name, text, _QREL, "query, iteration, document and grade"):
        item = _item(pivot, query, document, number)
        if float(grade) != _UNJUDGED:
            if item.answer_of(who) not in (None, number_text(float(grade))):
                raise TableError(f"Line {number} of {quoted(name)} gives {quoted(document)} a second grade. Keep one.")
            item.answer(who, float(grade))


class _Result(NamedTuple):
    """trec_eval ignores the rank column, and orders by 32-bit score and then by document, both descending."""

    score: float
    document: str
    listed_rank: int
    line: int


def _add_run(pivot: Pivot, name: str, text: Text, taken: set[str]) -> None:
    rankings: defaultdict[tuple[str, str], dict[str, _Result]] = defaultdict(dict)
    lines = _matches(name, text, _RESULT, "query, Q0, document, rank, score and tag")
    for number, (query, document, listed, score, tag) in lines:
        if document in rankings[tag, query]:
            raise TableError(f"Line {number} of {quoted(name)} ranks {quoted(document)} a second time. Keep one.")
        (rounded,) = struct.unpack("f", struct.pack("f", max(-_LARGEST_SCORE, min(float(score), _LARGEST_SCORE))))
        rankings[tag, query][document] = _Result(rounded, document, int(listed), number)
    for (tag, query), ranking in rankings.items():
        column = f"{tag} in {name}" if tag in taken else tag
        offset = int(any(result.listed_rank == 0 for result in ranking.values()))
        for rank, result in enumerate(sorted(ranking.values(), reverse=True), 1):
            item = _item(pivot, query, result.document, result.line)
            item.put("rank", **{column: rank})
            item.put("spare", **{f"{column}_listed": result.listed_rank + offset})
    taken.update(tag for tag, _ in rankings)


def _item(pivot: Pivot, query: str, document: str, number: int) -> Item:
    item = pivot.item((query, document), number)
    if not item.cells:
        item.put("id", id=pair_id(query, document))
        item.put("query", qid=query)
        item.put("field", docid=document)
    return item


def _lines(text: Text) -> Iterator[tuple[int, str]]:
    return ((number, line.strip()) for number, line in enumerate(text, 1) if line.strip() and line[0] != "#")


def _matches(name: str, text: Text, pattern: re.Pattern[str], parts: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    for count, (number, line) in enumerate(_lines(text), 1):
        check_size(count, 0)
        if not (found := pattern.fullmatch(line)):
            raise TableError(f"Line {number} of {quoted(name)} is not like the first. It needs the {parts}.")
        yield number, found.groups()
