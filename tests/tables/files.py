"""Small files, and ways to read them."""

import io
import json

import openpyxl

from labelling.tables.reader import read_table
from labelling.tables.rows import Report, read_rows
from registry.rubrics.scales import Scale


def table_of(data, sheet=""):
    return read_table(data.encode() if isinstance(data, str) else data, "labels", sheet)


def grid(data, sheet=""):
    table = table_of(data, sheet)
    return [table.headers, *(cells for _, cells in table.rows())]


def read(data, mapping, scale="pass-fail"):
    report = Report()
    return list(read_rows(table_of(data), mapping, Scale.parse(scale), report)), report


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xlsx(*rows):
    return saved(workbook(Labels=rows))
