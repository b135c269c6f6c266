import orjson
import pytest
from scipy.stats import binomtest

from tests.decisions.making import measured
from tests.making import api_path, import_rows, make_record, rows_of
from tests.mock_model import MockModel, verdicts
from tests.runs.making import called_judge, labelled_rows


def second_version(owner, project, client, made, method, *groups):
    client.post(made.path + "versions/", {"note": "Next", "method": method})
    import_rows(owner, made.set, rows_of(*groups))
    make_record(owner, made.version.judge.versions.get(number=2), made.set)
    return client.get(api_path(project, "comparison") + "?c=grader:2&c=grader:1").json()["pair"]


@pytest.mark.parametrize(("fixed", "words"), [(5, "could be chance"), (6, "better, by more than chance")])
def test_six_fixed_and_none_broken_is_the_least_that_counts(owner, project, api, fixed, words):
    made = measured(owner, project, (8, "fail", "pass"))
    pair = second_version(
        owner, project, api(owner), made, {"model": "b"}, (fixed, None, "fail"), (8 - fixed, None, "pass")
    )
    assert (pair["fixed"], pair["broken"], pair["remarks"], list(pair["changes"])) == (fixed, 0, [], ["Model"])
    assert pair["p_value"] == pytest.approx(binomtest(0, fixed).pvalue) and words in pair["finding"]


@pytest.mark.parametrize(
    ("method", "words"),
    [({"threshold": 0.3}, "Only the threshold"), ({"threshold": 0.3, "model": "b"}, "2 things changed")],
)
def test_it_says_what_muddies_a_gain(owner, project, api, method, words):
    made = measured(owner, project, (3, "pass", "fail"), (1, "fail", "fail"))
    pair = second_version(owner, project, api(owner), made, method, (4, None, "pass"))
    assert words in pair["remarks"][0] and pair["remarks"][1] == "Agreement rose, but so did false passes: from 0 to 1."


def test_a_suggestion_reads_development_rows_only_and_becomes_a_version(owner, project, api):
    rows = [
        row | {"split": "held-out" if at > 3 else "development", "note": f"Note {at}"}
        for at, row in enumerate(labelled_rows(2, 4))
    ]
    with MockModel(verdicts(lambda prompt: "pass")) as model:
        made, client = called_judge(owner, project, model, rows), api(owner)
        for split in ("development", "held-out"):
            make_record(owner, made.version, made.set, split)
        client.post(api_path(project, "sets", "answers", "reveal"), {"split": "held-out"})
        asked = {"connection": "mock", "model": "strong"}
        assert client.post(made.calibrations + "2/suggestions/", asked).status_code == 400
        model.script(
            "No JSON.", orjson.dumps({"explanation": "Bad passes.", "part": "paragraph", "text": "Be good."}).decode()
        )
        assert "no usable draft" in client.post(made.calibrations + "1/suggestions/", asked).json()["detail"]
        suggestion = client.post(made.calibrations + "1/suggestions/", asked).json()

    assert [case["people"]["notes"] for case in orjson.loads(model.requests[-1].prompt)["disagreements"]] == [
        ["Note 2"],
        ["Note 3"],
    ]
    assert made.rubric.versions.count() == 1
    accept = made.calibrations + f"1/suggestions/{suggestion['id']}/accept/"
    assert client.post(accept, {"same_meaning": True}).json()["rubric_version"] == 2
    assert made.rubric.versions.get(number=2).wording.paragraph == "Be good."
    assert client.post(accept).status_code == 400
