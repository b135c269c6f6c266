"""Files that broke other tools, through the admin and the API."""

import time

import pytest
from openpyxl.styles import Font

from tests.making import make_rubric, make_set
from tests.tables.files import jsonl, saved, workbook, xlsx

HEADER = ["id", "answer", "label"]


def stored(target):
    return [(each.item.key, each.item.private["answer"], each.reference) for each in target.entries.order_by("id")]


@pytest.mark.parametrize(
    "data",
    [
        '\ufeffid;answer;label\r\n1;"yes; 1,5 kg";pass\r\n2;café;fail\r\n',
        "id\tanswer\tlabel\n1\tyes; 1,5 kg\tpass\n2\tcafé\tfail\n".encode("utf-16"),
        xlsx(HEADER, [1, "yes; 1,5 kg", "pass"], [2, "café", "fail"]),
        '[{"id": 1, "answer": "yes; 1,5 kg", "label": true}, {"id": 2, "answer": "café", "label": false}]',
    ],
    ids=["bom-semicolons-crlf", "tsv", "xlsx", "json"],
)
def test_every_form_reads_as_the_clean_file(bring, answers, data):
    bring(answers, data)
    assert stored(answers) == [("1", "yes; 1,5 kg", "pass"), ("2", "café", "fail")]
    length = answers.project.team.events.count()
    bring(answers, 'id,answer,label\n1,"yes; 1,5 kg",pass\n2,café,fail\n')
    assert answers.project.team.events.count() == length


def test_text_stays_as_given(bring, answers):
    bring(answers, "id,answer,label\n007,NA,pass\n7,None,fail\n8,=2+2,pass\n")
    assert stored(answers) == [("007", "NA", "pass"), ("7", "None", "fail"), ("8", "=2+2", "pass")]


def test_long_cells_and_control_characters(bring, answers):
    texts = ["x" * 140_000, "one\u2028two", "nul\0here", "\x1b[31mred"]
    rows = [{"id": str(at), "answer": text, "label": "pass", "note": text} for at, text in enumerate(texts)]
    bring(answers, jsonl(*rows).replace("\\u2028", "\u2028"))
    assert [text for _, text, _ in stored(answers)] == texts
    assert [each.item.labels.get().note for each in answers.entries.order_by("id")] == texts


def test_grades_in_a_spreadsheet(bring, owner, project):
    graded = make_set(owner, make_rubric(owner, project, scale="0-3"))
    rows = [HEADER, ["a", "A", 2.0], ["b", "B", 0], ["c", "C", None]]
    told = bring(graded, xlsx(*rows, ["d", "D", 2.5]))
    assert "“2.5” is not on the scale" in told
    assert (stored(graded), project.items.count()) == ([], 0)
    bring(graded, xlsx(*rows))
    assert stored(graded) == [("a", "A", "2"), ("b", "B", "0"), ("c", "C", "")]


def test_a_styled_cell_in_the_last_row(bring, answers):
    book = workbook(Labels=[HEADER, ["a", "A", "pass"], ["b", "B", "fail"]])
    book["Labels"].cell(1_048_576, 1).font = Font(bold=True)
    data, start = saved(book), time.process_time()
    bring(answers, data)
    assert time.process_time() - start < 2
    assert len(stored(answers)) == 2


def test_files_with_no_ids(bring, answers):
    one, other = "answer,label\nA,pass\nB,fail\n", "answer,label\nC,pass\nD,fail\n"
    bring(answers, one)
    bring(answers, other)
    length = answers.project.team.events.count()
    bring(answers, one)
    assert [text for _, text, _ in stored(answers)] == ["A", "B", "C", "D"]
    assert answers.project.team.events.count() == length


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        ("id,answer,label\n", "no rows"),
        ('id,answer,label\n1,A,pass\n2,"open,fail\n', "Row 3"),
        ("id,answer,label\n1,A,pass\n1,B,fail\n", "also in row 2"),
        (b"PK\x03\x04 cut short", "workbook"),
        ('{"id": 1, "answer": "A"}\n{"id": 2,', "2"),
    ],
)
def test_a_bad_file_names_its_cause_and_changes_nothing(bring, answers, data, cause):
    length = answers.project.team.events.count()
    assert cause in bring(answers, data)
    assert (answers.project.items.count(), answers.project.team.events.count()) == (0, length)
