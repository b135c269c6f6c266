import json

import pytest

from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns, position
from labelling.tables.reader import TableError
from registry.rubrics.scales import Scale

HEADERS = ["id", "Answer", "human", "Human Note", "gpt", "score", "label (1)", "label (2)", "bell\a"]
ANA = RaterColumns("ana", "human")


def test_a_mapping_survives_json():
    mapping = Mapping(
        id="id",
        fields=("answer",),
        raters=(ANA,),
        judges=(JudgeColumns("gpt", score="score", threshold=0.0),),
        words={"good": "pass"},
    )
    assert json.loads(json.dumps(mapping.as_dict())) == mapping.as_dict()
    assert Mapping.from_dict(mapping.as_dict()) == mapping
    assert Mapping.from_dict({}) == Mapping()


def test_names_forgive_case_spaces_and_joiners():
    assert [position(HEADERS, name) for name in (" answer ", "human_note")] == [1, 3]


@pytest.mark.parametrize(
    ("mapping", "scale", "message"),
    [
        (Mapping(), "pass-fail", "No column is mapped"),
        (Mapping(fields=("anser",)), "pass-fail", "Did you mean “Answer”"),
        (Mapping(reference="label"), "pass-fail", "no single column “label”"),
        (Mapping(fields=("human",), raters=(ANA,)), "pass-fail", "both a field and the label of “ana”"),
        (Mapping(raters=(ANA,), judges=(JudgeColumns("j", "HUMAN"),)), "pass-fail", "can't be both"),
        (Mapping(fields=("answer", "Answer")), "pass-fail", "listed twice"),
        (Mapping(fields=("bell\a",)), "pass-fail", "Rename the column"),
        (Mapping(raters=(ANA, RaterColumns("Ana", "gpt"))), "pass-fail", "Two raters are named"),
        (Mapping(raters=(RaterColumns("a" * 201, "human"),)), "pass-fail", "Rename the rater"),
        (Mapping(raters=(RaterColumns("ana", ""),)), "pass-fail", "has no labels"),
        (Mapping(judges=(JudgeColumns("j"),)), "pass-fail", "has no verdicts"),
        (Mapping(judges=(JudgeColumns("j", score="score"),)), "pass-fail", "no threshold"),
        (Mapping(judges=(JudgeColumns("j", score="score", threshold=float("nan")),)), "pass-fail", "no threshold"),
        (Mapping(judges=(JudgeColumns("j", score="score", threshold=3),)), "1-5", "needs a pass-fail scale"),
        (Mapping(judges=(JudgeColumns("j", "gpt", swapped="score"),)), "pass-fail", "need a pairwise scale"),
        (Mapping(raters=(ANA,), words={"good": "great"}), "pass-fail", "“great”, which is not on the scale"),
    ],
)
def test_a_mapping_that_cannot_work_says_why(mapping, scale, message):
    with pytest.raises(TableError, match=message):
        mapping.check(HEADERS, Scale.parse(scale))
