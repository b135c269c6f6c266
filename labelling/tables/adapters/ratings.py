"""Any table with one row for each rating: a column says who rated, and another what they said."""

import unicodedata
from dataclasses import replace

from labelling.tables import clues
from labelling.tables.adapters.pivot import Kind, Pivot, Who, by_name
from labelling.tables.cells import Cell, as_text, is_blank
from labelling.tables.clues import Column
from labelling.tables.errors import TableError, quoted
from labelling.tables.sampling import sample_columns
from labelling.tables.table import Table
from registry.rubrics.scales import fold

SOURCE = "a table with one row for each rating"
_RATERS = (clues.PEOPLE | clues.JUDGES | {"worker", "author"}) - {"human", "manual", "eval"}
_NAMING = frozenset(["id", "name", "email"])
_NUMBERED = frozenset(["annotator", "rater", "worker", "coder"])
_ANSWERS = clues.LABELS | clues.VERDICTS | {"value"}
_DESCRIBING = clues.FIELDS | clues.SLICES | clues.GROUPS
_KINDS = {
    **dict.fromkeys(["human", "person"], Kind.PERSON),
    **dict.fromkeys(["model", "llm", "ai", "judge"], Kind.JUDGE),
}

_Rows = list[tuple[int, dict[str, Cell]]]


def from_table(table: Table) -> Table | None:
    if not any(_names_rater(Column(header, [], None)) for header in table.headers):
        return None
    columns = list(sample_columns(table).values())
    answers = sorted((c for c in columns if c.says_only(_ANSWERS)), key=lambda c: "score" in c.tokens)
    raters = [c for c in columns if answers and _names_rater(c) and _holds_names(c, answers[0])]
    if not raters:
        return None
    rater, answer = raters[0], answers[0]
    remark, confidence, kind = (
        next((c.header for c in columns if c.says_only(words) and c.says(needed)), "")
        for words, needed in (
            (clues.NOTES | clues.REASONINGS, clues.NOTES | clues.REASONINGS),
            (clues.CONFIDENCES, clues.CONFIDENCES),
            (_RATERS | {"type", "kind"}, frozenset(["type", "kind"])),
        )
    )
    kind = next((c.header for c in columns if c.header == kind and c.kinds <= _KINDS.keys()), "")
    rest = [c for c in columns if c not in raters and c is not answer and c.header not in (remark, confidence, kind)]
    rows = [(number, dict(zip(table.headers, cells, strict=True))) for number, cells in table.rows()]
    if not (items := _by_item(rows, rest, rater.header)):
        return None
    constant = [c.header for c in rest if all(row[c.header] == own[0][1][c.header] for own in items for _, row in own)]
    everyone = _everyone(rows, rater, kind)
    pivot = Pivot(SOURCE)
    for own in items:
        item = pivot.item(number=own[0][0])
        item.put("guess", **{header: own[0][1][header] for header in constant})
        for number, row in own:
            if is_blank(given := row[answer.header]):
                continue
            if not (who := everyone.get(_spelling(row[rater.header]))):
                raise TableError(f"Row {number}, column {quoted(rater.header)}: say who gave this rating.")
            if fold(as_text(item.answer_of(who) or given)) != fold(as_text(given)):
                raise TableError(
                    f"Row {number}: {quoted(who.name)} has rated the item of row {item.number} already, "
                    "with another answer. Keep the one that counts."
                )
            item.answer(who, given, row.get(remark), confidence=row.get(confidence))
    return replace(pivot.table(), nested=table.nested)


def _spelling(name: Cell) -> str:
    """One rater, however their name was typed."""
    return fold(unicodedata.normalize("NFKC", as_text(name))).rstrip(".")


def _names_rater(column: Column) -> bool:
    return column.says(_RATERS) and column.says_only(_RATERS | _NAMING)


def _holds_names(column: Column, answer: Column) -> bool:
    """A column called `judge` or `expert` may hold answers instead. Annotators may be called 1, 2, A or B."""
    if column.says(_NAMING):
        return bool(column.values)
    if column.is_numeric or all(len(kind) == 1 for kind in column.kinds):
        return bool(column.values) and column.says(_NUMBERED)
    return not column.holds_verdicts and column.kinds.isdisjoint(answer.kinds)


def _by_item(rows: _Rows, columns: list[Column], rater: str) -> list[_Rows]:
    """The rows of each item, or nothing where no item has two raters."""
    ids = [c for c in columns if c.says(clues.IDS) or c.says_only(clues.ITEMS)]
    repeated = [c for c in ids if len({as_text(row[c.header]) for _, row in rows}) < len(rows)]
    others = [c for c in columns if c not in ids and not c.says(clues.METADATA | clues.PEOPLE | _ANSWERS)]
    if any(c.says_only(clues.IDS | clues.ITEMS) for c in repeated):
        others = [c for c in others if c.says(_DESCRIBING)]
    items: dict[tuple[str, ...], _Rows] = {}
    for number, row in rows:
        key = tuple(as_text(row[c.header]).strip() for c in repeated + others)
        items.setdefault(key if any(key) else (*key, str(number)), []).append((number, row))
    is_long = any(len({_spelling(row[rater]) for _, row in own}) > 1 for own in items.values())
    # With no text or id to repeat, rows that merely share a slice are not one item.
    is_known = repeated or any(c.says(clues.FIELDS) or not c.says(clues.SLICES) for c in others if not c.is_numeric)
    return list(items.values()) if is_long and is_known else []


def _everyone(rows: _Rows, rater: Column, kind: str) -> dict[str, Who]:
    """Raters are people where a column says so, or where the header does and no model is among them."""
    everyone: dict[str, Who] = {}
    for _, row in rows:
        name = as_text(row[rater.header]).strip()
        if name and _spelling(name) not in everyone:
            who = by_name(f"rater {name}" if name.isdigit() else name)
            everyone[_spelling(name)] = who._replace(kind=_KINDS.get(fold(as_text(row.get(kind, ""))), who.kind))
    if rater.says(clues.PEOPLE) and all(who.kind == Kind.UNKNOWN for who in everyone.values()):
        return {name: who._replace(kind=Kind.PERSON) for name, who in everyone.items()}
    return everyone
