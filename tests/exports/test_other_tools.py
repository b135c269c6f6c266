"""Other tools' files, through the import that the admin and the API share."""

from pathlib import Path

from calibration.runs.models import Verdict
from tests.exports.test_exports import import_file
from tests.making import api_path, make_rubric, make_set

EXPORTS = Path(__file__).parent.parent / "tables" / "exports"


def test_an_inspect_log_and_a_deepeval_run(owner, project):
    target = make_set(owner, make_rubric(owner, project))
    counts = [import_file(owner, target, (EXPORTS / name).read_bytes()) for name in ("inspect.eval", "deepeval.json")]
    assert [(each["new_items"], each["verdicts"]) for each in counts] == [(8, 16), (4, 8)]
    assert sorted(Verdict.objects.filter(value="").values_list("outcome", flat=True)) == ["error", *["unreadable"] * 2]


def test_trec_files_in_turn_join_on_the_id(owner, project):
    target = make_set(owner, make_rubric(owner, project, scale="0-3"))
    import_file(owner, target, b"1 Q0 a 1 2.5 bm25\n1 Q0 b 2 1.5 bm25\n", "bm25.run")
    import_file(owner, target, b"1 0 b 3\n1 0 c 0\n", "assessors.qrels")
    assert import_file(owner, target, b"1 0 b 2\n", "gpt4o.qrels")["new_items"] == 0
    assert [(str(row.item), row.group, row.ranks, row.reference) for row in target.entries.order_by("id")] == [
        ("1 a", "1", {"bm25": 1}, ""),
        ("1 b", "1", {"bm25": 2}, "3"),
        ("1 c", "1", {}, "0"),
    ]
    assert Verdict.objects.values_list("item__key", "value").get() == ("1 b", "2")


def test_the_api_names_the_raters_that_a_guess_leaves_out(owner, project, api):
    make_set(owner, make_rubric(owner, project))
    said = ("Ann", "pass"), ("gpt-4o", "fail"), ("rater_7", "pass")
    rows = [{"id": n, "answer": f"Answer {n}", "rater": who, "label": label} for n in range(3) for who, label in said]
    reply = api(owner).post(api_path(project, "imports"), {"set": "answers", "rows": rows}).json()
    assert "a person, a judge or neither" in reply["preview"]["remark"]
