import os
from pathlib import Path

import pytest

from labelling.tables.guess import guess_mapping, unassigned
from labelling.tables.guess_scale import guess_scale
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from labelling.tables.sampling import survey
from registry.rubrics.scales import Scale
from tests.tables.files import jsonl, read, table_of

VERDICTS = ["pass", "fail", "pass", "pass"]
TEXTS = [f"Some sentence, number {n}." for n in range(4)]
KINDS = ["x", "y", "x", "y"]
SHARES = [0.1, 0.7, 0.9, 1]


def columns(**values):
    return table_of(jsonl(*(dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True))))


def test_ordinary_headers():
    table = columns(
        item_id=list("abcd"),
        conversation_id=KINDS,
        question=TEXTS,
        model_answer=TEXTS,
        model=KINDS,
        category=KINDS,
        split=["dev", "test", "dev", "dev"],
        human_label=VERDICTS,
        human_note=TEXTS,
        judge_verdict=VERDICTS,
        judge_score=SHARES,
        reasoning=TEXTS,
        confidence=SHARES,
        created_at=TEXTS,
    )
    assert guess_mapping(table) == Mapping(
        id="item_id",
        group="conversation_id",
        fields=("question", "model_answer"),
        slices=("model", "category"),
        split="split",
        raters=(RaterColumns("human", "human_label", "human_note"),),
        judges=(JudgeColumns("judge", "judge_verdict", reasoning="reasoning", confidence="confidence"),),
    )


@pytest.mark.parametrize(
    "header", ["label", "human", "Human Judgment", "human_judge", "rater2", "expertScore", "Rating"]
)
def test_a_person(header):
    mapping = guess_mapping(columns(answer=TEXTS, **{header: ["good", "meh", "good", "great"]}))
    assert ([rater.label for rater in mapping.raters], mapping.judges) == ([header], ())


@pytest.mark.parametrize(
    "header", ["judge", "verdict", "llm_label", "gpt4_annotator", "Claude rater", "AI label", "mistral7b_final", "o3"]
)
def test_a_model_is_never_a_person(header):
    mapping = guess_mapping(columns(answer=TEXTS, **{header: VERDICTS}))
    assert ([judge.verdict for judge in mapping.judges], mapping.raters, mapping.reference) == ([header], (), "")


def test_an_unknown_name_is_left_out_unless_it_is_a_registered_judge():
    table = columns(answer=TEXTS, tone_check=VERDICTS)
    assert guess_mapping(table) == Mapping(fields=("answer",))
    assert guess_mapping(table, judges=["tone-check"]).judges == (JudgeColumns("tone-check", "tone_check"),)


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *((header, TEXTS) for header in ["notes", "Explanation", "judge_output", "gpt4_raw", "answer_critique"]),
        *((header, VERDICTS) for header in ["answer_ok", "is_correct", "mystery", "expected_answer"]),
    ],
)
def test_nothing_that_gives_an_answer_away_is_shown_with_the_item(header, values):
    mapping = guess_mapping(columns(answer=TEXTS, **{header: values}))
    assert (mapping.fields, mapping.slices) == (("answer",), ())


def test_a_score_is_a_verdict_on_a_graded_scale():
    assert guess_mapping(columns(judge_score=SHARES)).judges == (JudgeColumns("judge", "", "judge_score", 0.5),)
    graded = guess_mapping(columns(judge_score=[1, 4, 5, 2]), Scale.parse("1-5"))
    assert graded.judges == (JudgeColumns("judge", "judge_score"),)


@pytest.mark.parametrize(
    ("labels", "spec"),
    [
        (["Yes", "no", "yes", "yse"], "pass-fail"),
        ([1, 0, 1], "pass-fail"),
        (["A", "b", "tie"], "pairwise"),
        ([2, 5, 3.0, "unclear"], "1-5"),
        ([0, 1, 1, 1, 3], "0-3"),
        (["spam", "Ham", "ham"], "Ham,spam"),
        (["only"], "pass-fail"),
    ],
)
def test_the_scale(labels, spec):
    table = columns(human=labels)
    assert guess_scale(table, guess_mapping(table)).spec == spec


def test_the_survey_is_short_and_distinct():
    found = survey(columns(a=["x", "x", "", "y", "z", "w"], b=["long\n" * 100] * 6))
    assert found["a"] == ["x", "y", "z"]
    assert [len(value) for value in found["b"]] == [60]


@pytest.mark.parametrize(
    ("name", "spec", "count", "fields", "reference", "raters", "judges"),
    [
        ("nq301", "pass-fail", 1479, "question gold_answers answer", "final", 3, "gpt4 davinci bem"),
        ("llmbar-natural", "pairwise", 100, "input output_a output_b", "gold", 0, "gpt4 chatgpt falcon"),
        ("pandalm", "pairwise", 999, "instruction input output_a output_b", "", 3, "gpt35 pandalm7b"),
        ("summeval", "1-5", 6400, "", "", 3, "gpt4o llama31"),
        ("trec-dl21", "0-3", 7366, "query doc", "", 0, "gpt4o"),
    ],
)
def test_public_files_read_whole_as_guessed(name, spec, count, fields, reference, raters, judges):
    if not (folder := os.environ.get("REFERENCE_DATA")):
        pytest.skip("REFERENCE_DATA does not name the folder of public calibration data")
    data = (Path(folder) / f"{name}.csv").read_bytes()
    table = table_of(data)
    mapping = guess_mapping(table)
    assert guess_mapping(table, Scale.parse(spec)) == mapping
    assert (list(mapping.fields), mapping.reference, len(mapping.raters)) == (fields.split(), reference, raters)
    assert [judge.name for judge in mapping.judges] == judges.split()
    assert guess_scale(table, mapping).spec == spec
    rows, report = read(data, mapping, spec)
    assert (len(rows), report.problem_count) == (count, 0)


@pytest.mark.parametrize(
    ("human", "judge", "spec"),
    [
        (["good", "bad"], ["good", "bad"], "pass-fail"),
        (["keep", "drop"], ["PASS", "FAIL"], "pass-fail"),
        ([2, 4], [5, 3], "1-5"),
        ([1, 3], [0, 3], "0-3"),
        ([2, 4], [4, 99], "1-4"),
        ([1, 5] * 30, [0, *[3] * 59], "1-5"),
        (["yes", "partly", "no", "partly", "yes"], ["yes", "partly", "no", "no", "yes"], "no,partly,yes"),
    ],
)
def test_the_scale_holds_what_people_and_judge_both_said(human, judge, spec):
    table = columns(human=human, judge=judge)
    assert guess_scale(table, guess_mapping(table)).spec == spec


def test_other_numbers_do_not_widen_the_scale():
    table = columns(human=[1, 2, 3, 4, 5] * 2, judge=[3] * 10, turns=list(range(10)), escalated=[0, 1] * 5)
    assert guess_scale(table, guess_mapping(table)).spec == "1-5"


@pytest.mark.parametrize("words", [["pass", "fail"], ["keep", "drop"], [4, 2]])
def test_answers_under_a_persons_name_are_asked_about_and_shown_to_nobody(words):
    table = columns(answer=list("uvwxyz"), maria=words * 3, gpt=words * 3, latency=[1, 2] * 3)
    mapping = guess_mapping(table)
    assert (unassigned(table, mapping), mapping.columns) == (["maria"], ["answer", "gpt"])
