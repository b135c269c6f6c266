import csv
import io
import json

import openpyxl
import pytest
from django.template import Context, Template

from calibration.exports import columns
from calibration.exports.writers import FORMATS
from calibration.imports.choices import Choices
from calibration.imports.models import Import
from calibration.imports.services import Destination, begin_import
from calibration.site.cli import main
from labelling.exposure.door import unseen
from labelling.exposure.models import Shown
from labelling.labels.models import Blind
from labelling.queue.answers import Answer
from labelling.queue.services import save_label
from labelling.sets.services import reveal
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from registry.history.wording import sentence
from registry.teams.services import create_project
from tests.making import api_path, import_rows, make_judge, make_record, make_rubric, make_set, rows_of

TEXTS = [
    *("=2+2", "+1+1", "-1", "- a list", "@SUM(A1)", " =2+2", "\t=1", "'=2+2", "''=2", "'Tis", "'", "null", "'null"),
    *("(continued)", '["a", "b"]', '{"a": 1}', "[1] a source", "007", "2.0", "true", "NA", "", "  ", " padded "),
    *("\x1b[0m", "nul\x00", "a\r\nb\rc\n", "\u2028", "_x000D_ _x0041\x01", '<&> "q"; 1,5', "é😀", "😀 " * 25_000),
    *("x" * 140_000, ["one", "two"], [], [{"role": "user", "content": "=Hi"}], {"tool": [1, 2]}),
]


@pytest.fixture
def rubric(owner, project):
    return make_rubric(owner, project)


@pytest.fixture
def answers(owner, rubric):
    return make_set(owner, rubric)


def download(client, project, *parts, kind="jsonl"):
    response = client.get(api_path(project, *parts, "export", kind))
    assert response.status_code == 200
    return response.getvalue()


def objects(data):
    return [json.loads(line) for line in data.splitlines()]


def import_file(actor, target, data, name="file"):
    upload = begin_import(actor, Destination(target.project, target.rubric, target), name, [data], Choices())
    upload = Import.objects.get(pk=upload.pk)
    assert upload.step == "done", upload.job.error or upload.preview
    return upload.preview["counts"]


def stored(client, project):
    rows = client.get(api_path(project, "sets", "answers", "rows"), {"labels": "true"}).json()["results"]
    return [row | {"id": 0} for row in rows]


@pytest.fixture
def awkward(owner, answers):
    rows = [
        {
            "key": f"{n:03}",
            "id": text,
            "topic": "=tax",
            "ann": "pass",
            "why": "=1",
            "bo": ["fail", "unclear", ""][n % 3],
        }
        | (
            {"final": "fail", "reason": "+ wrong", "thread": f"t{n}", "bm25": n + 1, "part": "diagnostic"}
            if n % 2
            else {}
        )
        for n, text in enumerate(TEXTS)
    ]
    mapping = Mapping(
        id="key",
        fields=("id", "topic"),
        raters=(RaterColumns("Ann", "ann", "why"), RaterColumns("GPT Jones", "bo")),
        reference="final",
        reference_note="reason",
        slices=("topic",),
        group="thread",
        ranks=("bm25",),
        split="part",
    )
    import_rows(owner, answers, rows, mapping)
    import_rows(owner, answers, [{"question": "No id, and other fields", "label": "fail"}])
    import_rows(owner, answers, [{"label": "pass"}])


@pytest.mark.parametrize("kind", FORMATS)
def test_a_set_imports_back_the_same(owner, project, api, answers, awkward, kind, monkeypatch):
    monkeypatch.setattr(columns, "ROWS_PER_CHUNK", 16)
    monkeypatch.setattr(columns, "ROWS_PER_BATCH", 7)
    client, elsewhere = api(owner), create_project(owner, "Elsewhere")
    data = download(client, project, "sets", "answers", kind=kind)
    import_file(owner, make_set(owner, make_rubric(owner, elsewhere)), data)
    before = stored(client, project)
    assert len(before) == len(TEXTS) + 2
    for copy, original in zip(stored(client, elsewhere), before, strict=True):
        assert copy == original
    assert {name for name, count in import_file(owner, answers, data).items() if count} == {"rows"}


def test_text_is_never_a_formula(owner, project, api, awkward):
    text = download(api(owner), project, "sets", "answers", kind="csv").decode("utf-8-sig")
    cells = {cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row}
    assert "'=2+2" in cells and {cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))} == {"-1"}
    book = openpyxl.load_workbook(io.BytesIO(download(api(owner), project, "sets", "answers", kind="xlsx")))
    cells = [cell for row in book.active for cell in row if cell.value is not None]
    assert book.active["B2"].value == "=2+2" and {cell.data_type for cell in cells} == {"s", "n"}
    assert max(len(str(cell.value).encode("utf-16-le")) for cell in cells) <= 2 * 32_767


def test_a_frozen_version_keeps_the_labels_of_its_time(owner, project, api, rubric, answers):
    version = make_judge(owner, rubric)
    import_rows(owner, answers, rows_of((2, "pass", "pass"), note="Fine", reference="fail"))
    make_record(owner, version, answers)
    before = download(api(owner), project, "sets", "answers")
    import_rows(owner, answers, rows_of((3, "fail", "pass")), supersede=True)
    assert download(api(owner), project, "sets", "answers", "versions", 1) == before
    assert [row["label: Ann"] for row in objects(download(api(owner), project, "sets", "answers"))] == ["fail"] * 3


def test_verdicts_give_the_last_attempt_and_import_back(owner, project, api, answers):
    rows = rows_of(
        (1, "pass", "pass"), (1, "pass", "garbage"), (1, "fail", "(error)"), reasoning="=Why", confidence=0.8
    )
    import_rows(owner, answers, rows)
    import_rows(owner, answers, [rows[0] | {"verdict": "fail"}], supersede=True)
    address = ("judges", "grader", "versions", 1, "verdicts")
    found = objects(download(api(owner), project, *address))
    assert [(row["item key"], row["verdict: Grader"], row["raw reply: Grader"], row["attempt"]) for row in found] == [
        ("r1", "(unreadable)", "garbage", 1),
        ("r2", "(error)", "", 1),
        ("r0", "fail", "", 2),
    ]
    assert import_file(owner, answers, download(api(owner), project, *address, kind="csv"))["verdicts"] == 0


def test_a_records_rows_give_its_figures_again(owner, project, api, tmp_path, capsys):
    rubric = make_rubric(owner, project, scale="pairwise")
    answers, version = make_set(owner, rubric), make_judge(owner, rubric)
    rows = rows_of((9, "A", "A"), (4, "B", "A"), (1, "B", None), other="A") + rows_of(
        (6, "B", "B"), start=20, other="A"
    )
    mapping = Mapping(
        "id", ("answer",), (RaterColumns("Ann", "label"),), judges=(JudgeColumns("Grader", "verdict", swapped="other"),)
    )
    import_rows(owner, answers, rows, mapping)
    record = make_record(owner, version, answers, preset="monitoring")
    (file := tmp_path / "rows.xlsx").write_bytes(
        download(api(owner), project, "judges", "grader", "calibrations", 1, "rows", kind="xlsx")
    )
    options = ["--scale=pairwise", "--judge=verdict: Grader", "--swapped=swapped: Grader", "--human=label: Ann"]
    assert main(["compare", str(file), *options, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["figures"] == record.result["figures"]


def test_a_records_figures(owner, project, api):
    rubric = make_rubric(owner, project, scale="tax,law,other")
    answers, version = make_set(owner, rubric), make_judge(owner, rubric)
    import_rows(owner, answers, rows_of((9, "tax", "tax"), (3, "law", "tax"), topic="de"))
    make_record(owner, version, answers, preset="monitoring")
    rows = objects(download(api(owner), project, "judges", "grader", "calibrations", 1, "figures"))
    found = {(row["section"], row["of"], row["figure"]): row for row in rows}
    for agreement in (found["overall", "", "agreement"], found["slice", "topic: de", "agreement"]):
        assert (agreement["value"], agreement["count"], agreement["n"]) == (0.75, 9, 12) and agreement["low"] < 0.75
    assert found["confusion", "people: law", "judge: tax"]["count"] == 3
    assert {"record", "bar", "category"} <= {row["section"] for row in rows}


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        (("sets", "answers"), {Shown.LABELS}),
        (("sets", "answers", "versions", 1), {Shown.LABELS}),
        (("judges", "grader", "versions", 1, "verdicts"), {Shown.VERDICTS}),
        (("judges", "grader", "calibrations", 1, "rows"), {Shown.LABELS, Shown.VERDICTS}),
    ],
)
def test_exports_pass_the_door(owner, maintainer, auditor, project, api, rubric, answers, address, shown):
    version = make_judge(owner, rubric)
    import_rows(owner, answers, rows_of((2, "pass", "fail"), split="held-out", topic="sealed"))
    make_record(owner, version, answers, "held-out")
    origins = set(project.items.values_list("origin", flat=True))

    def seen():
        return {what for what in (Shown.LABELS, Shown.VERDICTS) if not unseen(maintainer, rubric, what, origins)}

    response = api(maintainer).get(api_path(project, *address, "export", "csv"), headers={"Accept": "text/csv"})
    assert (response["X-Rows"], response["X-Rows-Withheld"], response.getvalue().count(b"\n")) == ("0", "2", 1)
    assert '"signature"' in response["X-Checkpoint"]
    assert "an export as CSV of" in sentence(owner.team.events.latest("id")) and not seen()
    assert len(objects(download(api(auditor), project, *address))) == 2
    reveal(owner, answers, "held-out")
    assert len(objects(download(api(maintainer), project, *address))) == 2 and seen() == shown


def test_an_unlabelled_row_stays_blind(owner, maintainer, project, api, rubric, answers):
    import_rows(owner, answers, rows_of((1, "pass", None), (1, None, None)))
    download(api(maintainer), project, "sets", "answers")
    origins = list(project.items.order_by("id").values_list("origin", flat=True))
    assert unseen(maintainer, rubric, Shown.LABELS, origins) == {origins[1]}


def test_the_menu_leads_to_each_file(owner, project, page, rubric, answers):
    version = make_judge(owner, rubric)
    import_rows(owner, answers, rows_of((2, "pass", "pass")))
    calibration = make_record(owner, version, answers).calibration
    subjects = {"a": answers, "b": calibration.set_version, "c": version, "d": calibration, "project": project}
    menu = Template("{% load exports %}{% export_menu a b c d missing %}").render(Context(subjects))
    client = page(owner)
    responses = [client.get(part.split('"')[0]) for part in menu.split('href="')[1:]]
    assert len({each["Content-Disposition"] for each in responses if each.getvalue()}) == 15


def test_refusals(owner, project, api, answers, monkeypatch):
    import_rows(owner, answers, rows_of((2, "pass", None)))
    monkeypatch.setitem(FORMATS, "xlsx", FORMATS["xlsx"]._replace(most_rows=1))
    pdf, xlsx = (api(owner).get(api_path(project, "sets", "answers", "export", kind)) for kind in ("pdf", "xlsx"))
    assert (pdf.status_code, xlsx.status_code) == (404, 400)
    assert "csv, xlsx, jsonl" in pdf.json()["detail"] and "as CSV" in xlsx.json()["detail"]


@pytest.mark.parametrize("namesake", [False, True])
def test_an_export_adds_no_label_to_its_own_project(owner, labeller, project, api, answers, namesake):
    import_rows(owner, answers, rows_of((2, "pass", None)), rater=str(labeller.user) if namesake else "Ann")
    for entry in answers.entries.all():
        save_label(labeller, entry, Answer("fail", "No."), Blind.YES)
    data = download(api(owner), project, "sets", "answers")
    assert {name for name, count in import_file(owner, answers, data).items() if count} == {"rows"}
    edited = objects(data.replace(b'"fail"', b'"pass"'))
    assert (
        "a file can't change" in api(owner).post(api_path(project, "imports"), {"set": "answers", "rows": edited}).text
    )
