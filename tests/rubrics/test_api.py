import pytest

from registry.errors import Refused
from registry.rubrics.scales import Scale
from registry.rubrics.services import revise_rubric
from registry.rubrics.wording import Wording

RUBRICS = "/api/v1/teams/acme/projects/app/rubrics/"
VERSIONS = RUBRICS + "tone/versions/"
POLITE = {"scale": "pass-fail", "paragraph": "The answer is polite."}


@pytest.fixture
def editor(api, maintainer, project):
    return api(maintainer)


@pytest.mark.parametrize(("scale", "mark"), [("pass-fail", ""), ("0-3", "2"), ("pairwise", ""), ("warm,cold", "")])
def test_every_scale_is_stored(editor, scale, mark):
    assert editor.post(RUBRICS, {**POLITE, "name": "Tone", "scale": scale, "pass_mark": mark}).status_code == 201
    version = editor.get(VERSIONS + "1/").json()
    assert (version["scale"], version["pass_mark"], version["author"]) == (scale, mark, "Acme Maintainer")


def test_an_edit_is_a_new_version_with_a_diff(editor):
    editor.post(RUBRICS, {**POLITE, "name": "Tone"})
    assert editor.post(VERSIONS, {**POLITE, "paragraph": "The answer is kind.", "note": "Softer"}).json()["number"] == 2
    listed = editor.get(VERSIONS).json()["results"]
    assert [version["paragraph"] for version in listed] == ["The answer is kind.", "The answer is polite."]
    pieces = editor.get(VERSIONS + "2/changes/").json()["changes"]["What good means"]
    assert [(piece["state"], piece["text"]) for piece in pieces] == [
        ("same", "The answer is "),
        ("removed", "polite."),
        ("added", "kind."),
    ]
    editor.post(VERSIONS, {**POLITE, "paragraph": "The answer is kind. And short.", "note": "Longer"})
    pieces = editor.get(VERSIONS + "3/changes/").json()["changes"]["What good means"]
    assert [tuple(piece.values()) for piece in pieces] == [("same", "The answer is kind. "), ("added", "And short.")]
    assert editor.patch(VERSIONS + "1/", POLITE).status_code == editor.delete(VERSIONS + "1/").status_code == 405


def test_an_edit_needs_a_note_and_a_change(editor):
    editor.post(RUBRICS, {**POLITE, "name": "Tone"})
    assert list(editor.post(VERSIONS, {**POLITE, "paragraph": "Kind."}).json()) == ["note"]
    assert "Nothing has changed" in editor.post(VERSIONS, {**POLITE, "note": "Same"}).json()["detail"]


def test_an_edit_of_an_old_version_is_refused(editor, maintainer, project):
    editor.post(RUBRICS, {**POLITE, "name": "Tone"})
    editor.post(VERSIONS, {**POLITE, "paragraph": "Kind.", "note": "Theirs"})
    with pytest.raises(Refused, match="Version 2 was saved while"):
        revise_rubric(maintainer, project.rubrics.get(), Scale.parse("pass-fail"), Wording("Brief."), "Mine", 1)


def test_a_version_can_be_sent_back_reworded_and_keeps_its_keys(editor):
    criteria = [{"question": "Is it polite?"}, {"question": "Is it polite!"}, {"question": "丁寧ですか"}]
    editor.post(RUBRICS, {"name": "Tone", "scale": "pass-fail", "criteria": criteria})
    first = editor.get(VERSIONS + "1/").json()
    keys = [criterion["key"] for criterion in first["criteria"]]
    assert len(set(keys)) == 3
    first["criteria"][0]["question"] = "Is it kind?"
    del first["criteria"][1]["key"]
    second = editor.post(VERSIONS, {**first, "note": "Reworded"}).json()
    assert [criterion["key"] for criterion in second["criteria"]] == keys


def criterion(**parts):
    return {"paragraph": "", "criteria": [{"question": "Polite?", **parts}]}


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"scale": "stars"}, "not a scale"),
        ({"scale": "1-5", "pass_mark": "9"}, "pass mark"),
        ({"paragraph": ""}, "Say what good means"),
        ({"criteria": [{"question": "Both?"}]}, "Say what good means"),
        ({"meanings": {"maybe": "Unsure"}}, "not on the scale"),
        ({"paragraf": "Typo"}, "no such field"),
        (criterion(weight=0), "Criterion 1: a weight"),
        (criterion(key="Not A Key"), "Criterion 1: a key"),
        (criterion(anchors={"half": "Some"}), "Criterion 1: anchors"),
        (criterion(check={"kind": "range", "field": "answer"}), "Criterion 1"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(editor, project, given, said):
    reply = editor.post(RUBRICS, {**POLITE, "name": "Tone", **given})
    assert reply.status_code == 400
    assert said in reply.text
    assert not project.rubrics.exists()


def test_a_labeller_reads_and_an_outsider_finds_nothing(editor, api, labeller, outsider):
    editor.post(RUBRICS, {**POLITE, "name": "Tone"})
    edit = {**POLITE, "paragraph": "Kind.", "note": "Softer"}
    for member, statuses in [(labeller, (200, 403)), (outsider, (404, 404))]:
        assert (api(member).get(VERSIONS).status_code, api(member).post(VERSIONS, edit).status_code) == statuses
