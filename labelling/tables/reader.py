"""One table from any supported file, recognised by its content."""

from dataclasses import replace

from labelling.tables import adapters
from labelling.tables.cells import Cell
from labelling.tables.delimited import delimited_records
from labelling.tables.errors import SheetChoice, TableError, quoted
from labelling.tables.json_rows import is_json, json_objects, json_records
from labelling.tables.layout import Layout, find_layout
from labelling.tables.limits import MOST_BYTES
from labelling.tables.table import Table
from labelling.tables.text import Text
from labelling.tables.workbook import is_workbook, is_zip, open_sheet

__all__ = ["Cell", "SheetChoice", "Table", "TableError", "read_table"]


def read_table(data: bytes, name: str, sheet: str = "") -> Table:
    """Open a table, or another tool's export. The name serves in messages, and names the rater of TREC qrels."""
    subject = f"The file {quoted(name)}" if name else "The file"
    if not data:
        raise TableError(f"{subject} is empty. It needs a header row, and one row for each item.")
    if len(data) > MOST_BYTES:
        raise TableError(f"{subject} is larger than {MOST_BYTES >> 20} MB. Split it.")
    table = _open(data, name, sheet, subject)
    adapted = table if table.source else adapters.from_table(table)
    return replace(adapted, data=data, sheet=table.sheet, sheets=table.sheets) if adapted else table


def _open(data: bytes, name: str, sheet: str, subject: str) -> Table:
    if is_zip(data) and (table := adapters.from_archive(data)):
        return table
    if is_workbook(data):
        found = open_sheet(data, sheet)
        return Table(data, found.records, find_layout(found.records), sheet=found.name, sheets=found.choices)
    text = Text(data)
    if is_json(text):
        objects = json_objects(text)
        if table := adapters.from_objects(objects):
            return table
        keys, records = json_records(objects)
        if not keys:
            raise TableError(f"{subject} has no rows. It needs one JSON object for each item.")
        return Table(data, records, Layout.of(keys), nested=True)
    if table := adapters.from_lines(text, name):
        return table
    records = delimited_records(text)
    return Table(data, records, find_layout(records))
