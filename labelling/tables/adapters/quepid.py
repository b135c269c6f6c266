"""Quepid's books, as JSON or as CSV with a column for each rater. People and AI judges look alike in both."""

from collections.abc import Iterable
from typing import Any

from labelling.tables import clues
from labelling.tables.adapters.pivot import Item, Pivot, by_name, pair_id, plain_headers
from labelling.tables.cells import as_text, read_number
from labelling.tables.json_rows import parse
from labelling.tables.sampling import sample_columns
from labelling.tables.table import Table
from registry.rubrics.scales import CANNOT_JUDGE

SOURCE = "a Quepid book"


def recognises(first: dict[str, Any]) -> bool:
    return "query_doc_pairs" in first or {"doc_id", "judgements"} <= first.keys()


def from_objects(objects: Iterable[Any]) -> Table:
    pivot = Pivot(SOURCE)
    for pair in (pair for each in objects for pair in each.get("query_doc_pairs", [each])):
        item = _pair(pivot, pair.get("query_text") or pair["query"], str(pair["doc_id"]))
        document = pair.get("document_fields") or {}
        fields = parse(document) if isinstance(document, str) else document
        item.put("field", **{name: value for name, value in fields.items() if name not in ("id", "query", "docid")})
        item.put("rank", position=pair.get("position") or None)
        for judgement in pair.get("judgements") or []:
            rating = CANNOT_JUDGE if judgement.get("unrateable") else judgement.get("rating")
            if rating is not None and not judgement.get("judge_later"):
                item.answer(item.unused(by_name(_rater(judgement))), rating, judgement.get("explanation"))
    return pivot.table()


def from_table(table: Table) -> Table | None:
    if plain_headers(table)[:2] != ["query", "docid"] or len(table.headers) < 3:
        return None
    others = list(sample_columns(table).values())[2:]
    if any(each.says(clues.PARTS | {"rank", "human"}) or None in map(read_number, each.values) for each in others):
        return None
    pivot = Pivot(SOURCE)
    for number, (query, document, *ratings) in table.rows():
        item = _pair(pivot, as_text(query), as_text(document), number)
        for name, rating in zip(table.headers[2:], ratings, strict=True):
            item.answer(by_name(name), rating)
    return pivot.table()


def _pair(pivot: Pivot, query: str, document: str, number: int = 0) -> Item:
    item = pivot.item(number=number)
    item.put("id", id=pair_id(query, document))
    item.put("query", query=query)
    item.put("field", docid=document)
    return item


def _rater(judgement: dict[str, Any]) -> str:
    named = next(filter(None, map(judgement.get, ("user_email", "user_name", "judge_name"))), None)
    return str(named or (f"user {judgement['user_id']}" if judgement.get("user_id") else "anonymous"))
