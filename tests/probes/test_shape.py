"""A record's pictures and derived slices."""

import re

import pytest

from calibration.bars.services import Terms, create_bar
from calibration.records.services import start_calibration
from calibration.stats.bars import Condition
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric
from registry.rubrics.wording import Criterion, Wording
from tests.making import import_rows, make_judge, make_record, make_rubric, make_set, rows_of
from tests.mock_model import verdicts
from tests.runs.making import MODEL, connect, labelled_rows

PARTS = "order|categories|lean|ranking|slices|confidence|ceiling|chain"
TALK = [{"role": role, "content": "Hm."} for role in ("user", "assistant", "user", "assistant")]


@pytest.fixture
def measured(owner, project):
    def with_rows(rows, scale="pass-fail", mapping=None, split="development"):
        target = make_set(owner, make_rubric(owner, project, scale=scale))
        import_rows(owner, target, rows, mapping, split=split)
        return make_record(owner, project.judges.get().versions.get(), target, split, "monitoring")

    return with_rows


@pytest.mark.parametrize(
    ("scale", "groups", "parts", "words"),
    [
        ("pass-fail", [(3, "pass", "pass")], [], ""),
        ("pairwise", [(3, "A", "A")], [], ""),
        ("1-5", [(30, "2", "3"), (5, "4", "4")], ["lean"], "more generous: it graded higher than people on 30 of 35"),
        (
            "a,b,c",
            [(4, "a", "a"), (3, "b", "a")],
            ["categories"],
            "missed 3 of 3 such rows, most often calling them “a”",
        ),
    ],
)
def test_a_picture_shows_only_where_it_applies(page, owner, measured, scale, groups, parts, words):
    shown = page(owner).get(measured(rows_of(*groups), scale).get_absolute_url()).text
    assert re.findall(rf'id="({PARTS})"', shown) == parts
    assert words in shown


def test_derived_slices_serve_pages_filters_and_bars(page, api, owner, measured):
    rows = rows_of((20, "pass", "pass")) + rows_of((12, "fail", "pass"), start=20, answer="Long. " * 300)
    record = measured(rows + rows_of((3, "fail", "fail"), start=40, answer=TALK))
    shown, calibration = page(owner).get(record.get_absolute_url()).text, record.calibration
    assert "weakest where answer length is “long”" in shown
    assert shown.index("answer length: long") < shown.index("turns: single") < shown.index("too few rows")
    for query, count in (("turns&slice_value=multi", 3), ("answer+length&slice_value=long", 12)):
        assert len(api(owner).get(f"/api/v1{record.get_absolute_url()}rows/?slice={query}").json()["results"]) == count
    terms = Terms("triage", [Condition("agreement", 0.9, True, slice_name="answer length", slice_value="short")])
    bar = create_bar(owner, calibration.judge.rubric, "Short", terms)
    again = start_calibration(owner, calibration.judge_version, calibration.set_version, "development", bar)
    assert again.record.outcome == "met"


def test_rows_are_sliced_by_the_criterion_that_the_judge_rates_lowest(owner, project, model):
    wording = Wording("", (Criterion("kind", "Is it kind?"), Criterion("true", "Is it true?")))
    target = make_set(owner, create_rubric(owner, project, "Good", Scale.parse("pass-fail"), wording).rubric)
    import_rows(owner, target, labelled_rows(2, 3))
    connect(owner, model)
    model.answer = verdicts(lambda prompt: {"kind": "mostly", "true": "none"} if "Bad" in prompt else "fully")
    version = make_judge(owner, target.rubric, basis="criteria", provider="openai", model=MODEL, fields=("answer",))
    slices = make_record(owner, version, target).result["slices"]["criterion"]
    assert {key: part["figures"]["compared"]["value"] for key, part in slices.items()} == {"true": 3}


@pytest.mark.parametrize("split", ["development", "held-out"])
def test_held_out_queries_are_not_named(page, api, owner, auditor, measured, split):
    rows = [
        {
            "id": f"{q}-{rank}",
            "query": f"secret {q}",
            "topic": f"secret {q}",
            "rank": rank,
            "ann": 3 - rank,
            "judge": rank,
        }
        for q in range(3)
        for rank in (1, 2, 3)
    ]
    columns = {"raters": (RaterColumns("Ann", "ann"),), "judges": (JudgeColumns("Grader", "judge"),)}
    record = measured(
        rows, "0-3", Mapping(id="id", group="query", ranks=("rank",), slices=("topic",), **columns), split
    )
    shown = page(owner).get(record.get_absolute_url()).text
    assert "0.1 or more on 3 of 3 queries" in shown
    for text in (shown, api(owner).get(f"/api/v1{record.get_absolute_url()}").text):
        assert ("secret 1" in text) == (split == "development")
    assert "secret 1" in page(auditor).get(record.get_absolute_url()).text
