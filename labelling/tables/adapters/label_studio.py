"""Label Studio's exports: JSON tasks, or CSV and JSON-MIN with a row for each annotation."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import orjson

from labelling.tables import clues
from labelling.tables.adapters.pivot import Item, Kind, Pivot, Who
from labelling.tables.cells import Cell, as_text, from_json, is_blank, unpack_list
from labelling.tables.sampling import sample_columns
from labelling.tables.table import Table
from registry.rubrics.scales import FIRST, SECOND

SOURCE = "a Label Studio export"
_SIDES = {"left": FIRST, "right": SECOND}
_ANSWER_KEYS = ("choices", "rating", "number", "selected")
_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"}


def recognises(first: dict[str, Any]) -> bool:
    return isinstance(first.get("data"), dict) and isinstance(first.get("annotations"), list)


def from_objects(tasks: Iterable[Any]) -> Table:
    pivot = Pivot(SOURCE)
    for task in tasks:
        item = pivot.item()
        item.put("id", task=task.get("id"))
        item.put("guess", **task["data"])
        for annotation in sorted(task.get("annotations") or [], key=lambda each: each.get("updated_at") or ""):
            if not annotation.get("was_cancelled"):
                _add_results(item, _annotator(annotation.get("completed_by")), Kind.PERSON, annotation)
        for prediction in task.get("predictions") or []:
            # Some exports list predictions by their ids alone.
            if isinstance(prediction, dict):
                _add_results(item, prediction.get("model_version") or "prediction", Kind.JUDGE, prediction)
    return pivot.table()


def from_table(table: Table) -> Table | None:
    if not {"id", "annotator", "annotation_id"} <= set(table.headers):
        return None
    rows = [(number, dict(zip(table.headers, cells, strict=True))) for number, cells in table.rows()]
    answers, notes = _controls(table, [row for _, row in rows])
    own = [header for header in table.headers if header not in {*_BOOKKEEPING, *answers, *notes}]
    pivot = Pivot(SOURCE)
    for number, row in sorted(rows, key=lambda each: as_text(each[1].get("updated_at", ""))):
        item = pivot.item(as_text(row["id"]), number)
        item.put("id", task=row["id"])
        item.put("guess", **{name: row[name] if table.nested else unpack_list(as_text(row[name])) for name in own})
        note = "\n".join(filter(None, (as_text(row[name]) for name in notes)))
        for name in answers:
            if not is_blank(row[name]):
                answer = _answer(_structure(row[name])) or _SIDES.get(text := as_text(row[name]), text)
                item.answer(Who(_annotator(row["annotator"]), Kind.PERSON, name), answer, note)
    return pivot.table()


def _controls(table: Table, rows: list[dict[str, Cell]]) -> tuple[list[str], list[str]]:
    """The columns of answers, and of notes. A flat export doesn't mark them, but a task's data never varies."""
    first: dict[str, dict[str, Cell]] = {}
    varying = {name for row in rows for name in row if first.setdefault(as_text(row["id"]), row)[name] != row[name]}
    answers, notes = [], []
    for name, column in sample_columns(table).items():
        if name in _BOOKKEEPING:
            continue
        if column.says_only(clues.NOTES | clues.REASONINGS):
            notes.append(name)
        elif column.says_only(clues.LABELS | clues.VERDICTS) or any(
            _answer(_structure(each)) for each in column.values
        ):
            answers.append(name)
        elif name in varying:
            (answers if column.has_few_kinds and not column.says(clues.NOTES) else notes).append(name)
    return answers, notes


def _structure(cell: Cell) -> dict[str, Any]:
    """A rating's cell holds JSON, as in `[{"rating": 4}]`."""
    value: Any = cell
    with suppress(orjson.JSONDecodeError):
        value = orjson.loads(cell) if isinstance(cell, str) else cell
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    return value if isinstance(value, dict) else {}


def _annotator(given: Any) -> str:
    if isinstance(given, dict):
        given = given.get("email") or given.get("id")
    name = as_text(from_json(given)).strip()
    return f"annotator {name}" if name.isdigit() or not name else name


def _add_results(item: Item, name: str, kind: Kind, annotation: dict[str, Any]) -> None:
    results = [result for result in annotation.get("result") or [] if "value" in result]
    # Text that is typed is a list; the text of a marked span is not.
    typed = [text for each in results if isinstance(each["value"].get("text"), list) for text in each["value"]["text"]]
    for result in results:
        if answer := _answer(result["value"]):
            item.answer(Who(name, kind, result.get("from_name", "")), answer, "\n".join(typed))


def _answer(value: dict[str, Any]) -> str:
    key = next((key for key in _ANSWER_KEYS if key in value), "")
    given = from_json(value.get(key) if key else None)
    text = ", ".join(map(str, given)) if isinstance(given, list) else as_text(given)
    return _SIDES.get(text, text) if key == "selected" else text
