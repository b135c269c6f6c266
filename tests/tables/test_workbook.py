import datetime
import io
import zipfile

import pytest
from openpyxl.styles import Font

from labelling.tables import workbook as workbooks
from labelling.tables.reader import SheetChoice, TableError
from tests.tables.files import grid, saved, table_of, workbook, xlsx

ROWS = [["id", "human"], ["a", "pass"], ["b", "fail"]]


def test_cells_become_the_text_that_a_csv_would_hold():
    values = ["007", 7, 2.0, 2.5, True, datetime.date(2024, 3, 1), "#N/A", "a_x001B_b"]
    assert grid(xlsx(list("abcdefgh"), values))[1] == ["007", "7", "2", "2.5", "true", "2024-03-01", "#N/A", "a\x1bb"]


def test_text_that_looks_like_a_formula_stays_text():
    book = workbook(Labels=[["answer"], ["=2+2"]])
    book.active["A2"].data_type = "s"
    assert grid(saved(book)) == [["answer"], ["=2+2"]]


def test_a_table_below_a_title_and_off_the_margin_keeps_its_row_numbers():
    table = table_of(xlsx([], [], [None, "Labels"], [], *([None, *row] for row in ROWS)))
    assert (table.headers, list(table.rows())) == (ROWS[0], [(6, ROWS[1]), (7, ROWS[2])])


def test_a_styled_empty_cell_in_the_last_row_is_nothing():
    book = workbook(Labels=ROWS)
    book.active["XFD1048576"].font = Font(bold=True)
    assert grid(saved(book)) == ROWS


def test_a_value_in_the_far_corner_is_refused_before_memory_runs_out():
    book = workbook(Labels=ROWS)
    book.active["XFD1048576"] = "stray"
    with pytest.raises(TableError, match="column XFD and row 1,048,576"):
        table_of(saved(book))


def test_the_only_visible_table_is_chosen():
    book = workbook(Cover=[["Read me"]], Empty=[], Lists=ROWS[:2], Labels=ROWS)
    book["Lists"].sheet_state = "hidden"
    table = table_of(saved(book))
    assert (table.sheet, table.sheets) == ("Labels", ["Cover", "Lists", "Labels"])


def test_several_tables_need_a_choice():
    data = saved(workbook(Cover=[["Read me"]], March=ROWS, April=ROWS[:2]))
    with pytest.raises(SheetChoice) as raised:
        table_of(data)
    assert raised.value.sheets == ["March", "April"]
    assert grid(data, sheet="april") == ROWS[:2]
    with pytest.raises(TableError, match="no sheet “May”"):
        table_of(data, sheet="May")


def test_files_that_are_no_usable_workbook(monkeypatch):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("labels.csv", "id\n1\n")
    for data, message in [
        (archive.getvalue(), "not an XLSX workbook"),
        (xlsx(*ROWS)[:-200], "damaged"),
        (xlsx(), "workbook is empty"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "has a password"),
    ]:
        with pytest.raises(TableError, match=message):
            table_of(data)
    monkeypatch.setattr(workbooks, "MOST_UNZIPPED_BYTES", 100)
    with pytest.raises(TableError, match="unpacks to more than"):
        table_of(xlsx(*ROWS))
