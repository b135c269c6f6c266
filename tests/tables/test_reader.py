import json
import subprocess
import sys

import pytest

from labelling.tables import limits, reader
from labelling.tables.reader import TableError
from tests.tables.files import grid, jsonl, table_of

CLEAN = [["id", "answer", "human"], ["007", "yes; 1,5 kg", "pass"], ["7", "Un café très serré", "fail"]]
CSV = 'id,answer,human\n007,"yes; 1,5 kg",pass\n7,Un café très serré,fail\n'
SEMICOLONS = 'id;answer;human\r\n007;"yes; 1,5 kg";pass\r\n7;Un café très serré;fail\r\n'
OBJECTS = [dict(zip(CLEAN[0], row, strict=True)) for row in CLEAN[1:]]
SAVED_AS = {
    "clean": CSV,
    "bom and semicolons": "\ufeff" + SEMICOLONS,
    "declared separator": "sep=;\r\n" + SEMICOLONS,
    "tabs": "".join("\t".join(row) + "\n" for row in CLEAN),
    "pipes": "".join("|".join(row) + "\n" for row in CLEAN),
    "windows-1252": CSV.encode("cp1252"),
    "utf-16": CSV.encode("utf-16"),
    "carriage returns": CSV.replace("\n", "\r"),
    "titles": "Labels, week 3\r\nExported by Ana\r\n\r\n" + SEMICOLONS,
    "padded title": "Labels,,\n,,\n" + CSV,
    "empty rows": "\n" + CSV.replace("pass\n", "pass\n,,\n\n") + " , ,\n",
    "empty columns": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "spaces after commas": 'id, answer, human\n007, "yes; 1,5 kg", pass\n7, Un café très serré, fail',
    "joined files": CSV.replace("pass\n", "pass\nid,answer,human\n"),
    "fenced": f"```csv\n{CSV}```\n",
    "json": json.dumps(OBJECTS, indent=2),
    "wrapped json": json.dumps({"version": 1, "data": OBJECTS}),
    "json by column": json.dumps({key: {"0": OBJECTS[0][key], "1": OBJECTS[1][key]} for key in CLEAN[0]}),
    "json lines": "\ufeff" + jsonl(*OBJECTS) + "\n",
    "fenced json lines": f"```json\n# labels\n{jsonl(*OBJECTS)}```",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_as_the_clean_one(form):
    assert grid(SAVED_AS[form]) == CLEAN


def test_an_accent_late_in_the_file_decides_the_encoding():
    data = ("id,answer\n" + "1,plain words\n" * 30_000 + "2,Un café très serré\n").encode("cp1252")
    assert grid(data)[-1] == ["2", "Un café très serré"]


def test_rows_are_numbered_as_the_user_sees_them_each_time():
    table = table_of('Title\n\nid,answer\n1,"two\nlines"\n\n2,b\n')
    assert [number for number, _ in table.rows()] == [number for number, _ in table.rows()] == [4, 6]
    assert [number for number, _ in table_of('{"id": 1}\n\n{"id": 2}').rows()] == [1, 3]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("a,b,c\n1\n1,2,3,,\n", [["a", "b", "c"], ["1", "", ""], ["1", "2", "3"]]),
        (",text\n0,x\n1,y\n", [["column 1", "text"], ["0", "x"], ["1", "y"]]),
        ('label, Label ,"my\nnote"\n1,2,3\n', [["label (1)", "Label (2)", "my note"], ["1", "2", "3"]]),
        ('answer\n"a, b"\nc\n', [["answer"], ["a, b"], ["c"]]),
        ("id;score\n1;0,5\n2;0,7\n", [["id", "score"], ["1", "0,5"], ["2", "0,7"]]),
        ('a\tb\n"Hi," I said\t1\n"open\t2\n', [["a", "b"], ['"Hi," I said', "1"], ['"open', "2"]]),
        ('a\tb\n"say ""hi"" twice"\t1\n', [["a", "b"], ['say "hi" twice', "1"]]),
        ('{"a": 2.0, "b": null}\n{"c": true, "b": NaN}', [["a", "b", "c"], ["2", "", ""], ["", "", "true"]]),
        ('{"id": 123456789012345678901234567890}', [["id"], ["123456789012345678901234567890"]]),
        ('{"id": 1, "passages": [{"text": "x"}]}', [["id", "passages"], ["1", [{"text": "x"}]]]),
    ],
)
def test_odd_shapes(data, expected):
    assert grid(data) == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        ("\n ,\n", "is empty"),
        ("[]", "has no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither text nor a workbook"),
        ('id,answer\n1,fine\n2,"open\n3,swallowed\n', "Row 3: a cell opens with a quote"),
        ('id,answer\n1,"open\n2,"closed"\n', "Row 2: a cell opens with a quote"),
        ('id\tanswer\n1\t"open\n2\tswallowed\n', "Row 2: a cell opens with a quote"),
        ("id,answer\n1,a\n2,one, two\n", "Row 3 has 3 cells, but the header has 2"),
        ("answer\nhello, world\nbye\n", "Row 2 has 2 cells, but the header has 1"),
        ('{"id": 1}\n{"id": 2\n{"id": 3}', "Line 2 is not valid JSON"),
        ('[\n{"id": 1},\n{"id": }]', "Line 3 is not valid JSON"),
        ('[{"id": 1}, 2]', "Row 2 is not a JSON object"),
        ('{"a": 1}\n{"a": 1, "a": 2}', "Line 2: an object has the key “a” twice"),
        pytest.param('{"a": ' + "[" * 40 + "]" * 40 + "}", "Row 1: a value is nested", id="deep"),
        pytest.param("[" * 100_000, "nested more than 32", id="bottomless"),
        pytest.param('{"a": ' + "9" * 5000 + "}", "thousands of digits", id="long number"),
        pytest.param(",".join(f"c{n}" for n in range(1001)), "more than 1,000 columns", id="wide"),
        pytest.param("a,b\n1," + "x" * (limits.LONGEST_CELL + 1), "Row 2: .* more than 5,000,000", id="long cell"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_place(data, message):
    with pytest.raises(TableError, match=message):
        grid(data)


def test_too_many_bytes_are_refused(monkeypatch):
    monkeypatch.setattr(reader, "MOST_BYTES", 5)
    with pytest.raises(TableError, match="larger than"):
        table_of(CSV)


@pytest.mark.parametrize("data", [CSV, jsonl(*OBJECTS)])
def test_too_many_rows_are_refused(monkeypatch, data):
    for module in ("table", "layout"):
        monkeypatch.setattr(f"labelling.tables.{module}.MOST_ROWS", 1)
    with pytest.raises(TableError, match="more than 1 rows"):
        grid(data)


def test_importing_the_package_loads_neither_django_nor_the_workbook_library():
    code = "import sys, labelling.tables.guess, labelling.tables.rows; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"django", "python_calamine"} & set(loaded)


def test_group_headings_units_and_totals_are_no_rows():
    header, rows = "id,question,human,judge_score\n", "Sum,,3,4\n1,Why?,2,0.5\n2,How?,1,0.7\n"
    dressed = f"Item,,,Values\n{header},,(1-5),-\n{rows}Total,,6,5.2\nAverage:,,2,\n"
    assert grid(dressed) == grid(header + rows) and len(grid(dressed)) == 4
