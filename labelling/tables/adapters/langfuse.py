"""Langfuse's scores: a row for each, with no texts. They join a traces export on the trace's id."""

from labelling.tables.adapters.pivot import Kind, Pivot, Who, named_rows, plain_headers
from labelling.tables.cells import as_text
from labelling.tables.errors import TableError
from labelling.tables.table import Table

SOURCE = "a Langfuse scores export"
_SUBJECTS = ("observationid", "traceid", "sessionid")


def from_table(table: Table) -> Table | None:
    headers = set(plain_headers(table))
    if not ({"traceid", "name", "source"} <= headers and headers & {"value", "stringvalue"}):
        return None
    pivot = Pivot(SOURCE)
    scores = [
        (number, {name: text for name, cell in row.items() if (text := as_text(cell).strip()) != "null"})
        for number, row in named_rows(table)
    ]
    for number, score in sorted(scores, key=lambda each: each[1].get("timestamp", "")):
        subject = next(filter(None, map(score.get, _SUBJECTS)), None)
        if not subject:
            raise TableError(f"Row {number}: the score names no trace, observation or session. Delete the row.")
        item = pivot.item(subject, number)
        item.put("id", id=subject)
        name, source = score.get("name", "score"), score.get("source", "").upper()
        if source != "ANNOTATION":
            # What came through the API may be a person's or a judge's.
            who = Who(name, Kind.JUDGE) if source == "EVAL" else Who(f"{name} (API)", Kind.UNKNOWN)
        elif author := score.get("authorusername") or score.get("authoruserid"):
            who = Who(author, Kind.PERSON, name)
        else:
            who = item.unused(Who("annotator", Kind.PERSON, name))
        item.answer(who, score.get("stringvalue") or score.get("value"), score.get("comment"))
    return pivot.table()
