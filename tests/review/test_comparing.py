import orjson
import pytest
lazy from scipy.stats import binomtest

from calibration.review import views
from tests.decisions.making import measured
from tests.making import api_path, import_rows, make_judge, make_record, rows_of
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


def test_every_record_can_be_chosen_and_a_chosen_one_stays_ticked(owner, project, page, monkeypatch):
    monkeypatch.setattr(views, "_OFFERED_PER_PAGE", 1)
    made = measured(owner, project, (2, "pass", "pass"))
    make_record(owner, made.version, made.set)
    other = make_judge(owner, made.rubric, "Other")
    import_rows(owner, made.set, rows_of((2, None, "pass")), judge="Other")
    make_record(owner, other, made.set)
    first, second = (page(owner).get(project.url("compare") + f"?c=grader:1&page={at}").text for at in (1, 2))
    assert 'value="grader:1" checked' in first and 'value="grader:1" checked' in second
    assert 'value="grader:2">' in first and 'value="other:1">' in second
    assert "fixed no row and broke none" in page(owner).get(project.url("compare") + "?c=grader:1&c=other:1").text


def test_a_draft_is_asked_for_and_accepted_on_pages_and_sees_the_last_turn(owner, project, page):
    turns = [{"role": "user", "content": "Long. " * 1000}, {"role": "assistant", "content": "The judged turn."}]
    rows = [row | {"question": turns} for row in labelled_rows(1, 1)]
    with MockModel(verdicts(lambda prompt: "pass")) as model:
        made, client = called_judge(owner, project, model, rows), page(owner)
        ask = make_record(owner, made.version, made.set).calibration.url("suggest")
        model.script("No JSON.", '{"part": "paragraph", "text": "The answer is correct. And kind."}')
        failed, drafted = (client.post(ask, {"connection": "mock", "model": "strong"}, follow=True) for _ in range(2))
        assert "no usable draft" in failed.text and f'href="{ask}">Ask again' in failed.text
        assert "[assistant]\\nThe judged turn." in model.requests[-1].prompt
        assert "And kind.</ins>" in drafted.text

        address, calls = drafted.redirect_chain[-1][0], model.calls
        assert client.post(address, {"text": "Be kind."}).url == project.url("calibrate", "grader")
        assert "Accept as a new version" not in client.get(address).text
        assert "has changed" in client.post(ask, {"connection": "mock", "model": "strong"}).text
        assert model.calls == calls
