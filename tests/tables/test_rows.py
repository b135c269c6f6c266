import hashlib
import json

import pytest

from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from labelling.tables.reader import TableError
from labelling.tables.words import Vocabulary
from registry.judges.outcomes import Answer, Outcome
from registry.rubrics.scales import Scale
from tests.tables.files import jsonl, read, xlsx

HUMAN = (RaterColumns("ana", "human"),)
ITEMS = Mapping(id="id", fields=("answer",))
LABELLED = Mapping(id="id", fields=("answer",), raters=HUMAN)


def answers(rows):
    return [json.loads(row.content)["answer"] for row in rows]


def test_every_role_of_a_row():
    mapping = Mapping(
        id="id",
        fields=("q", "a"),
        raters=(RaterColumns("ana", "h1"), RaterColumns("bo", "h2", "note")),
        reference="final",
        reference_note="why",
        slices=("topic", "language"),
        group="q",
        ranks=("rank",),
        split="split",
    )
    [row], _ = read(
        "id,q,a,h1,h2,note,final,why,topic,language,rank,split\n x , Why? ,,,YES ,ok,Unclear,vague,tax,,2.0,Hold out",
        mapping,
    )
    content = '{"a":"","q":" Why? "}'
    assert row[:5] == (2, "x", content, hashlib.sha256(content.encode()).hexdigest(), ((1, "pass", "ok"),))
    assert row[5:] == ("unclear", "vague", {"topic": "tax"}, "Why?", {"rank": 2}, "held-out", ())


def test_ids_and_text_stay_as_given():
    rows, _ = read("id,answer\n007,NA\n7,None\n8,=2+2\n9,[1]\n", ITEMS)
    assert [row.key for row in rows] == ["007", "7", "8", "9"]
    assert answers(rows) == ["NA", "None", "=2+2", "[1]"]


def test_spreadsheet_grades():
    data = xlsx(["id", "human"], ["a", 2.0], ["b", 0], ["c", None], ["d", 2.5])
    rows, report = read(data, Mapping(id="id", raters=HUMAN), "0-3")
    assert [row.labels for row in rows] == [((0, "2", ""),), ((0, "0", ""),), ()]
    assert str(report.problems[0]).startswith("Row 5, column “human”: “2.5” is not on the scale")


def test_long_cells_and_odd_characters_are_kept():
    texts = ["x" * 140_000, "a\u2028b", "a\0b", "a\x1bb"]
    as_csv = "id,answer\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts))
    as_lines = "".join(json.dumps({"id": n, "answer": t}, ensure_ascii=False) + "\n" for n, t in enumerate(texts))
    for data in (as_csv, as_lines):
        rows, _ = read(data, ITEMS)
        assert answers(rows) == texts
        assert "\0" not in rows[2].content


def test_half_an_emoji_is_replaced():
    rows, _ = read(jsonl({"id": "\ud83d", "answer": [{"role": "user", "\ud83d": "cut \ud83d"}]}), ITEMS)
    assert (rows[0].key, answers(rows)) == ("\ufffd", [[{"role": "user", "\ufffd": "cut \ufffd"}]])


@pytest.mark.parametrize("value", [["one", "two"], [{"role": "user", "content": "Hi"}]])
def test_a_list_in_a_flat_cell_is_the_same_item_as_in_json(value):
    flat, _ = read(xlsx(["id", "answer"], ["a", json.dumps(value, indent=1)]), ITEMS)
    nested, _ = read(jsonl({"id": "a", "answer": value}), ITEMS)
    assert flat[0].content == nested[0].content
    assert answers(flat) == [value]


def test_a_json_string_is_never_unpacked():
    assert answers(read(jsonl({"id": "a", "answer": '["one"]'}), ITEMS)[0]) == ['["one"]']


@pytest.mark.parametrize("mapping", [Mapping(fields=("answer",)), Mapping(raters=HUMAN)])
def test_without_ids_two_files_differ_and_one_file_repeats(mapping):
    first, second = "answer,human\na,pass\nb,pass\n", "answer,human\nc,pass\nd,pass\n"
    keys = [[row.key for row in read(data, mapping)[0]] for data in (first, second, first)]
    assert len({*keys[0], *keys[1]}) == 4
    assert keys[2] == keys[0]


def test_an_empty_id_falls_back_to_the_text_then_to_the_row():
    rows, _ = read("id,answer,human\n,a,pass\n, ,pass\n, ,pass\n", LABELLED)
    assert rows[0].key == f"text:{rows[0].fingerprint[:32]}"
    assert [(row.key[:4], row.content, row.fingerprint) for row in rows[1:]] == [("row:", "", "")] * 2


def test_a_repeat_merges_and_a_clash_names_both_rows():
    rows, report = read("id,answer,human\n1,a,pass\n1,a,pass\n1,a,fail\n1,b,pass\n,c,pass\n,c,fail\n", LABELLED)
    assert ([row.number for row in rows], report.repeats) == ([2, 6], 1)
    assert [problem.row for problem in report.problems] == [4, 5, 7]
    assert "also in row 2" in report.problems[0].message
    assert "same text as row 6" in report.problems[2].message


def test_unknown_words_are_counted_and_can_be_mapped():
    data = "human,judge\nGood,good\ngood ,2.0\nmeh,meh\n"
    _, report = read(data, Mapping(raters=HUMAN))
    assert report.unknown_words == {"good": 2, "meh": 1}
    words = {"GOOD": "pass", "meh": "unclear", "2": "fail"}
    rows, _ = read(data, Mapping(raters=HUMAN, judges=(JudgeColumns("j", "judge"),), words=words))
    assert [row.labels[0][1] for row in rows] == ["pass", "pass", "unclear"]
    assert [row.verdicts[0].answer[:2] for row in rows] == [("judged", "pass"), ("judged", "fail"), ("abstained", "")]


def test_the_report_stays_small():
    _, report = read("human\n" + "".join(f"word{n}\n" for n in range(500)), Mapping(raters=HUMAN))
    assert (len(report.problems), report.problem_count, len(report.unknown_words)) == (200, 500, 50)


@pytest.mark.parametrize(
    ("role", "value"),
    [("id", "x" * 201), ("id", "a\0b"), ("group", "a\nb"), ("split", "later"), ("ranks", 0), ("ranks", 1.5)],
)
def test_a_bad_cell_is_a_problem_in_its_column(role, value):
    mapping = Mapping(fields=("answer",), **{role: ("c",) if role == "ranks" else "c"})
    rows, report = read(jsonl({"answer": "a", "c": value}), mapping)
    assert (rows, [(problem.row, problem.column) for problem in report.problems]) == ([], [(1, "c")])


def test_a_header_alone_is_refused():
    with pytest.raises(TableError, match="no rows"):
        read("id,answer\n", ITEMS)


def test_verdicts_are_never_problems():
    judge = JudgeColumns("gpt", "v", reasoning="why", swapped="s")
    rows, report = read(
        "v,s,why\na,TIE,Shorter\nCannot judge,,\ngarbage,,\n,,x\n", Mapping(judges=(judge,)), "pairwise"
    )
    assert [row.verdicts for row in rows] == [
        ((0, False, Answer(Outcome.JUDGED, "A"), "Shorter", ""), (0, True, Answer(Outcome.JUDGED, "tie"), "", "")),
        ((0, False, Answer(Outcome.ABSTAINED), "", ""),),
        ((0, False, Answer(Outcome.UNREADABLE), "", "garbage"),),
        (),
    ]
    assert (report.problem_count, report.unreadable) == (0, {"gpt": 1})


def test_a_score_passes_from_its_threshold():
    mapping = Mapping(id="id", judges=(JudgeColumns("j", score="s", threshold=0.5),))
    rows, _ = read("id;s\na;0,5\nb;0.49\nc;nan\nd;1e999\ne;０.９\n", mapping)
    found = [(row.verdicts[0].answer.value, row.verdicts[0].answer.score, row.verdicts[0].raw) for row in rows]
    assert found == [("pass", 0.5, ""), ("fail", 0.49, ""), ("", None, "nan"), ("", None, "1e999"), ("pass", 0.9, "")]


def test_a_verdict_outranks_its_score():
    rows, _ = read("v,s\nfail,0.9\n,0.9\n", Mapping(judges=(JudgeColumns("j", "v", "s", 0.5),)))
    assert [(row.verdicts[0].answer.value, row.verdicts[0].answer.score) for row in rows] == [
        ("fail", 0.9),
        ("pass", 0.9),
    ]


def test_confidences():
    mapping = Mapping(judges=(JudgeColumns("j", "v", confidence="c"),))
    rows, report = read("v;c\n" + "".join(f"pass;{c}\n" for c in ["0,8", "7 %", "85", "High", "", "4", "-1"]), mapping)
    assert [row.verdicts[0].answer.confidence for row in rows] == [0.8, 0.07, 0.85, "high", None]
    assert [problem.row for problem in report.problems] == [7, 8]


@pytest.mark.parametrize(
    ("spec", "word", "label"),
    [
        ("pass-fail", "Pass.", "pass"),
        ("pass-fail", "ｆａｉｌ", "fail"),
        ("pass-fail", "pass...", None),
        ("1-5", "４.", "4"),
        ("1-5", "4.5", None),
        ("0-100", "2²", None),
        ("etc.,other", "etc.", "etc."),
    ],
)
def test_a_full_stop_or_full_width_letters_leave_a_label_the_same(spec, word, label):
    assert Scale.parse(spec).read(word) == label


def test_a_full_stop_leaves_every_other_word_the_same_too():
    words = Vocabulary(Scale.parse("pass-fail"), {"yes": "fail", "good": "pass", "dunno": "unclear"})
    assert [words.label(word) for word in ("Yes.", "ｇｏｏｄ", "Unclear.", ".")] == ["fail", "pass", "unclear", None]
    assert {words.answer(word).outcome for word in ("Cannot judge.", "Abstain.", "Dunno.")} == {Outcome.ABSTAINED}
