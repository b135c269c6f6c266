"""`exports/` holds what Inspect AI 0.3.299 and DeepEval 4.3.1 wrote, with mock models. Other tools' files are typed."""

import csv
import io
import json
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labelling.tables.guess import guess_mapping
from labelling.tables.guess_scale import guess_scale
from labelling.tables.reader import TableError, read_table
from labelling.tables.rows import Report, read_rows
from tests.tables.files import grid, jsonl, xlsx

EXPORTS = Path(__file__).parent / "exports"


class Read:
    """A file by its guessed mapping and scale."""

    def __init__(self, data, name="file"):
        data = data if isinstance(data, str | bytes) else json.dumps(data)
        self.table = table = read_table(data.encode() if isinstance(data, str) else data, name)
        scale, report = guess_scale(table, guess_mapping(table)), Report()
        self.mapping = mapping = guess_mapping(table, scale)
        self.rows = list(read_rows(table, mapping, scale, report))
        assert report.problems == []
        self.keys = [row.key for row in self.rows]
        self.fields = [json.loads(row.content or "{}") for row in self.rows]
        self.labels = [{mapping.raters[at].name: rest for at, *rest in row.labels} for row in self.rows]
        self.verdicts = [
            {mapping.judges[each.judge].name: each.answer.value or each.answer.outcome for each in row.verdicts}
            for row in self.rows
        ]

    def counts(self, judge):
        return Counter(row[judge] for row in self.verdicts if judge in row)


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(("name", "epochs"), [("inspect.json", 1), ("inspect.eval", 2)])
def test_inspect_logs_give_the_counts_that_inspect_reports(name, epochs):
    read = Read((EXPORTS / name).read_bytes())
    for reported in json.loads((EXPORTS / "inspect.json").read_text())["results"]["scores"]:
        counts = read.counts(reported["name"])
        scored = counts["pass"] + counts["fail"]
        assert scored == epochs * reported["scored_samples"]
        assert counts["unreadable"] == epochs * reported["unscored_samples"]
        assert counts["pass"] / scored == reported["metrics"]["accuracy"]["value"]
    assert (read.keys[1], read.fields[1]) == ("q2", {"input": "2+2?", "target": "4", "output": "5"})
    assert read.rows[1].slices == {"topic": "maths"} and not read.mapping.raters
    assert {row.group for row in read.rows} == ({"q1", "q2", "q3", "q4"} if epochs > 1 else {""})


def test_inspect_attachments_turns_and_scores_of_several_parts():
    turns = [{"role": "user", "content": [{"type": "text", "text": "attachment://a"}, {"type": "image"}]}]
    sample = {"id": 1, "epoch": 1, "input": turns, "target": "", "messages": [], "attachments": {"a": "Long"}}
    read = Read({"samples": [sample | {"scores": {"grade": {"value": {"tone": 0.9, "facts": "P", "safe": False}}}}]})
    assert read.fields[0]["input"] == [{"role": "user", "content": "Long\n[image]"}]
    assert read.verdicts == [{"grade tone": "pass", "grade facts": "unreadable", "grade safe": "fail"}]


@pytest.mark.parametrize("name", ["deepeval.json", "deepeval-conversations.json"])
def test_deepeval_runs_give_the_counts_that_deepeval_reports(name):
    read, run = Read((EXPORTS / name).read_bytes()), json.loads((EXPORTS / name).read_text())
    run = run.get("testRunData", run)
    assert len(read.rows) == run["testPassed"] + run["testFailed"] and run["metricsScores"]
    for metric in run["metricsScores"]:
        counts = read.counts(metric["metric"])
        assert [counts[word] for word in ("pass", "fail", "error")] == [
            metric[n] for n in ("passes", "fails", "errors")
        ]
    assert read.rows[1].verdicts[0].reasoning == "Wrong sum." and read.rows[1].verdicts[0].answer.score == 0.2
    if run["testCases"]:
        assert read.keys[0].startswith("text:") and read.fields[0]["retrieval_context"] == ["An atlas", "A textbook"]
    else:
        assert read.keys[1] == "sum" and read.fields[1]["conversation"][1] == {"role": "assistant", "content": "5"}


def _check(passed, kind="llm-rubric", **more):
    return {"pass": passed, "score": int(passed), "reason": "Because", "assertion": {"type": kind}, **more}


def _result(question, *components):
    grading = {"componentResults": list(components)} if components else None
    return {"vars": {"question": question}, "response": {"output": "Yes"}, "success": True, "gradingResult": grading}


PROMPTFOO = [
    _result("One?", _check(False), _check(True, "human", comment="Fine")),
    _result("Two?", _check(False, metadata={"graderError": True})),
    _result("Three?", {"pass": True, "componentResults": [_check(True), _check(False)]}, _check(True), _check(False)),
    _result("One?"),
]
LABEL_STUDIO = [
    {
        "id": 7,
        "data": {"text": "Hello"},
        "annotations": [
            {
                "completed_by": 1,
                "result": [{"from_name": "ok", "value": {"choices": ["Yes"]}}, {"value": {"text": ["Hm"]}}],
            },
            {"completed_by": {"email": "bo@x.example"}, "result": [{"from_name": "ok", "value": {"choices": ["No"]}}]},
            {"completed_by": 3, "was_cancelled": True, "result": [{"from_name": "ok", "value": {"choices": ["No"]}}]},
        ],
        "predictions": [{"model_version": "v1", "result": [{"from_name": "ok", "value": {"choices": ["No"]}}]}],
    }
]
QUEPID = {
    "name": "Book",
    "query_doc_pairs": [
        {
            "query_text": "red shoe",
            "doc_id": "d1",
            "position": 2,
            "document_fields": '{"title": "Shoe"}',
            "judgements": [{"rating": 3.0, "user_email": "ann@x.example"}, {"rating": None, "judge_later": True}],
        }
    ],
}


@pytest.mark.parametrize("data", [{"evalId": "e", "results": {"results": PROMPTFOO}}, jsonl(*PROMPTFOO)])
def test_promptfoo_keeps_the_judge_apart_from_the_person(data):
    read = Read(data)
    assert read.labels == [{"human": ["pass", "Fine"]}, {}, {}, {}]
    assert read.verdicts == [
        {"llm-rubric": "fail"},
        {"llm-rubric": "error"},
        {"llm-rubric": "pass", "llm-rubric 2": "fail"},
        {},
    ]
    assert read.fields[0] == read.fields[3] == {"question": "One?", "output": "Yes"}


def test_label_studio_tasks():
    read = Read(LABEL_STUDIO)
    assert (read.keys, read.fields, read.verdicts) == (["7"], [{"text": "Hello"}], [{"v1": "fail"}])
    assert read.labels == [{"annotator 1": ["pass", "Hm"], "bo@x.example": ["fail", ""]}]


def test_label_studio_csv_counts_an_annotators_last_rating():
    read = Read(
        "annotation_id,annotator,id,lead_time,stars,text,updated_at\n"
        '3,1,7,2.5,"[{""rating"":4}]",Hello,2025-02\n1,1,7,3,"[{""rating"":2}]",Hello,2025-01\n'
        '2,2,7,1,"[{""rating"":5}]",Hello,2025-01\n,,8,,,Bye,\n'
    )
    assert dict(zip(read.keys, read.labels, strict=True)) == {
        "7": {"annotator 1": ["4", ""], "annotator 2": ["5", ""]},
        "8": {},
    }
    assert read.mapping.fields == ("text",)


LANGFUSE = (
    "id,traceId,name,source,value,stringValue,comment,authorUserName,userId\n"
    "s1,t1,correct,ANNOTATION,1,True,Fine,Ann,u9\ns2,t1,grader,EVAL,0.2,,Wrong,,u9\ns3,t1,thumbs,API,1,,,,u9\n"
)


def test_langfuse_scores_leave_the_api_to_the_user():
    read = Read(LANGFUSE)
    assert (read.keys, read.labels, read.verdicts) == (["t1"], [{"Ann": ["pass", "Fine"]}], [{"grader": "fail"}])
    assert read.table.unassigned == ["thumbs (API)"] and "thumbs (API)" in read.table.remark


def test_answers_to_different_questions_are_not_raters_of_one():
    read = Read(LANGFUSE + "s4,t1,polite,ANNOTATION,0,False,,Ann,u9\n")
    assert not read.mapping.raters and {"Ann correct", "Ann polite"} < set(read.table.unassigned)


def test_quepid_raters_are_never_taken_for_people():
    book, flat = Read(QUEPID), Read("query,docid,Ann Expert,GPT-4o\nred shoe,d1,3.0,2.0\nred shoe,d2,,0.0\n")
    assert book.fields == [{"query": "red shoe", "docid": "d1", "title": "Shoe"}] and book.keys[0] == flat.keys[0]
    assert (book.rows[0].group, book.rows[0].ranks) == ("red shoe", {"position": 2})
    assert (book.table.unassigned, flat.table.unassigned) == (["ann@x.example"], ["Ann Expert"])
    assert flat.verdicts == [{"GPT-4o": "2"}, {"GPT-4o": "0"}] and not flat.mapping.raters


QRELS, RUN = (
    "1 0 a 3.0\n1\t0  b 0\n\n1 0 c -1\n",
    "1 Q0 a 1 20.0000002 bm25\n1 Q0 b 2 20.0000001 bm25\n1 Q0 c 3 30 bm25\n",
)


def test_trec_files_alone_and_together():
    read = Read(zipped(**{"human.qrels": QRELS, "qrels.gpt4.txt": "1 0 a 2", "x.run": RUN, "__MACOSX/._x.run": "\0"}))
    assert read.keys == Read(QRELS).keys == ["1 a", "1 b", "1 c"] and Read(RUN).fields[::-1] == read.fields
    assert read.labels == [{"human": ["3", ""]}, {"human": ["0", ""]}, {}] and read.verdicts[0] == {"gpt4": "2"}
    assert [(row.group, row.ranks["bm25"]) for row in read.rows] == [("1", 3), ("1", 2), ("1", 1)]
    assert Read(QRELS, "nist.qrels").table.unassigned == ["nist"]


LONG = "id,answer,annotator,label,note,seconds\n1,Hi,Ann,pass,Fine,31\n2,Yo,Ann,fail,,42\n1,Hi,Bo,fail,,53\n"


@pytest.mark.parametrize(
    "data", [LONG, xlsx(*csv.reader(LONG.splitlines())), jsonl(*csv.DictReader(LONG.splitlines()))]
)
def test_a_row_for_each_rating(data):
    read = Read(data)
    assert (read.keys, read.fields) == (["1", "2"], [{"answer": "Hi"}, {"answer": "Yo"}])
    assert read.labels == [{"Ann": ["pass", "Fine"], "Bo": ["fail", ""]}, {"Ann": ["fail", ""]}]


def test_among_models_nobody_is_a_person_unless_a_column_says_so():
    mixed = Read("answer,rater,label\nHi,ann,pass\nHi,gpt-4,fail\n")
    assert (mixed.labels, mixed.verdicts, mixed.table.unassigned) == ([{}], [{"gpt-4": "fail"}], ["ann"])
    told = Read("answer,rater,rater_type,label\nHi,ann,human,pass\nHi,bem,model,fail\n")
    assert (told.labels, told.verdicts) == ([{"ann": ["pass", ""]}], [{"bem": "fail"}])


@pytest.mark.parametrize(
    "data",
    [
        "id,answer,annotator,label\n1,Hi,Ann,pass\n2,Yo,Bo,fail\n",
        "topic,judge,label\ntax,pass,pass\ntax,fail,pass\n",
        "answer,judge,label\nHi,A,A\nHi,B,A\n",
        "answer,expert,score\nHi,3,4\nHi,2,4\n",
        "id,judge,label\n1,tax,tax\n1,law,tax\n",
        "topic,annotator,label\ntax,Ann,pass\ntax,Bo,fail\n",
    ],
)
def test_a_table_with_a_row_for_each_item_stays_as_it_is(data):
    assert grid(data) == list(csv.reader(data.splitlines()))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (LONG + "1,Hi,ann,fail,,64\n", "Row 5: “Ann” has rated the item of row 2"),
        (LONG + "1,Hi,,fail,,64\n", "Row 5, column “annotator”"),
        (QRELS + "1 0 d\n", "Line 5 of “file”"),
        (QRELS + "1 0 a 1\n", "a second grade"),
        (RUN + RUN, "a second time"),
        ({"eval": {}, "plan": {}, "status": "error"}, "Inspect AI log with no rows"),
        ({"testCases": [3], "testPassed": 1}, "looks like a DeepEval test run"),
        (zipped(**{"notes.txt": "Hello"}), "Unpack it"),
    ],
)
def test_faults_are_named(data, words):
    with pytest.raises(TableError, match=words):
        Read(data)


def _places(value):
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(part, dict | list):
            yield from _places(part)


@settings(max_examples=200, deadline=None)
@given(st.data())
def test_an_export_of_any_shape_is_read_or_refused(data):
    deepeval = json.loads((EXPORTS / "deepeval.json").read_text())
    document = json.loads(json.dumps(data.draw(st.sampled_from([PROMPTFOO, LABEL_STUDIO, QUEPID, deepeval]))))
    holder, key = data.draw(st.sampled_from(list(_places(document))))
    holder[key] = data.draw(st.sampled_from([None, 1, "", "\ud800", "x" * 300, [], [1], {}, {"": {}}, float("nan")]))
    try:
        table = read_table(json.dumps(document).encode(), "file")
        scale = guess_scale(table, guess_mapping(table))
        assert len(list(read_rows(table, guess_mapping(table, scale), scale, Report()))) <= 4
    except TableError as error:
        assert str(error).endswith(".")
