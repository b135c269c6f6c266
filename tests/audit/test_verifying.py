import orjson
import pytest
from django.db import transaction

from calibration.decisions.models import GateAnswer, GateSeal
from calibration.runs.models import Verdict
from labelling.items.models import Item
from labelling.labels.models import Label
from registry.history.checking import Database
from registry.history.checkpoints import public_key
from registry.history.models import Evidence
from registry.teams.services import create_project
from tests.audit.forging import InBundle, InDatabase, files_of, rehash, rewrite
from tests.audit.making import sealed_approval
from tests.decisions.making import GATE
from tests.making import make_judge, make_rubric
from tests.people import add_member
from tests.sharing import built_once

shared, owner, project, approved = built_once(sealed_approval)


def changed(find, **columns):
    def forge(place, made):
        row = find(made)
        place.update(row._meta.model_name, row.pk, **columns)
        return row.event.number

    return forge


def first(table):
    return lambda made: table.objects.earliest("id")


def remove_an_event(place, made):
    event = made.set.project.team.events.get(kind="set.created")
    place.remove("event", event.pk)
    return event.number


def reorder_events(place, made):
    place.swap(made.record.event, made.decision.event)
    return made.record.event.number


def add_to_an_old_event(place, made):
    label = Label.objects.earliest("id")
    place.copy("label", label.pk, value="fail")
    return label.event.number


def change_an_answer(**columns):
    def forge(place, made):
        place.update("gateanswer", GateAnswer.objects.earliest("id").pk, **columns)
        return GateSeal.objects.get().event.number

    return forge


def move_an_answer(place, made):
    return change_an_answer(judge_id=made.other.pk)(place, made)


def remove_an_answer(place, made):
    place.remove("gateanswer", GateAnswer.objects.latest("id").pk)
    return GateSeal.objects.get().event.number


FORGERIES = {
    "label": changed(first(Label), value="fail"),
    "verdict": changed(first(Verdict), value="fail"),
    "figure": changed(lambda made: made.record, result_json="{}"),
    "bar": changed(lambda made: made.record.calibration.bar_version, conditions_json="[]"),
    "decision": changed(lambda made: made.decision, ends="2999-01-01"),
    "text": changed(first(Item), content='{"answer":"Other"}'),
    "text erased off the record": changed(first(Item), content=None, salt=None),
    "removed event": remove_an_event,
    "reordered events": reorder_events,
    "row under an old event": add_to_an_old_event,
    "gate answer's verdict": change_an_answer(trusted=False),
    "gate answer's text": change_an_answer(body="{}"),
    "gate answer moved to another judge": move_an_answer,
    "gate answer's caller": lambda place, made: change_an_answer(caller_id=made.colleague.pk)(place, made),
    "removed gate answer": remove_an_answer,
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_is_caught_and_located_in_a_bundle_and_in_the_database(approved, owner, export, command, forgery):
    approved.colleague = add_member(owner, "reviewer", "colleague")
    approved.other = make_judge(owner, make_rubric(owner, approved.set.project, "Tone"), "Other").judge
    for place in (InBundle(export()), InDatabase()):
        number = FORGERIES[forgery](place, approved)
        status, said = command("verify", *place.arguments)
        assert (status, said.split(":")[:2]) == (1, ["acme", f" broken at entry {number}"]), said


@pytest.mark.parametrize("event", ["missing", "another team's"])
def test_a_row_with_no_event_is_caught(approved, outsider, export, command, event):
    event_id = 10**6 if event == "missing" else outsider.team.events.get().pk
    for place in (InBundle(export()), InDatabase()):
        place.copy("decision", approved.decision.pk, event_id=event_id, ends="2999-01-01")
        status, said = command("verify", *place.arguments)
        assert status == 1
        assert "acme: broken at entry" in said
        assert "was written by no entry of this history" in said
    assert "was written by no entry" in command("verify", export())[1]
    # Django checks the foreign keys as a test ends.
    transaction.set_rollback(True)


def test_it_says_exactly_what_it_found(approved, api, auditor, owner, export, command, tmp_path):
    (answer := tmp_path / "gate.json").write_bytes(api(auditor).get(GATE).content)
    length = orjson.loads(answer.read_bytes())["checkpoint"]["length"]
    (key := tmp_path / "key").write_text(public_key() + "\n")
    earlier, exported = export(name="earlier.zip"), owner.team.events.count()
    for arguments in ([export()], [export("--no-text", name="bare.zip")], []):
        status, said = command("verify", *arguments)
        assert status == 0
        assert "consistent with itself only" in said
        assert "set versions: 1, records: 1" in said
        assert "fit their seals: 2. Not yet sealed, so unchecked: 1" in said
        assert "intervals come out otherwise" not in said
        status, said = command("verify", *arguments, "--checkpoint", answer, "--key", key)
        assert (status, f"matching the checkpoint through entry {length}," in said) == (0, True)
        assert f"through entry {exported}," in command("verify", *arguments, "--checkpoint", earlier)[1]
    key.write_text("ab" * 32)
    status, said = command("verify", earlier, "--key", key)
    assert (status, "not with the saved key" in said) == (1, True)


def test_a_rehashed_history_shows_only_against_a_checkpoint(approved, owner, export, command):
    saved = export(name="saved.zip")
    length = owner.team.events.count()
    InDatabase().update("decision", approved.decision.pk, ends="2999-01-01")
    rehash(owner.team)
    for arguments in ([export()], []):
        assert command("verify", *arguments)[0] == 0
        status, said = command("verify", *arguments, "--checkpoint", saved)
        assert (status, f"broken at entry {length}: it doesn't match the saved checkpoint" in said) == (1, True)


def test_a_cut_off_tail_shows_against_a_checkpoint(approved, owner, page, export, command, tmp_path):
    bundle, length = export(), owner.team.events.count()
    for name in "AB":
        create_project(owner, name)
    (saved := tmp_path / "saved.json").write_bytes(page(owner).get("/teams/acme/checkpoint/").content)
    for event in owner.team.events.filter(number__gt=length):
        InDatabase().remove("event", event.pk)
    for arguments in ([bundle], []):
        assert command("verify", *arguments)[0] == 0
        status, said = command("verify", *arguments, "--checkpoint", saved)
        assert (status, f"broken at entry {length + 1}: the history was cut off" in said) == (1, True)
    InBundle(bundle).remove("event", owner.team.events.latest("id").pk)
    assert "its own checkpoint has" in command("verify", bundle)[1]


def better_figure(place, made):
    result = made.record.result
    result["figures"]["agreement"]["count"] += 1
    place.update("record", made.record.pk, result_json=orjson.dumps(result).decode())


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (better_figure, "says 31 for figures.agreement.count, and its rows give 30"),
        (changed(first(Verdict), value="fail"), "doesn't follow from its verdicts"),
        (changed(first(Label), value="fail"), "differs from the label"),
        (changed(lambda made: made.record, outcome="missed"), "its figures and bar give “met”"),
    ],
)
def test_recomputing_catches_what_rehashing_hides(approved, owner, export, command, forge, words):
    forge(InDatabase(), approved)
    rehash(owner.team)
    for arguments in ([export("--no-text")], []):
        status, said = command("verify", *arguments)
        assert (status, words in said) == (1, True), said


def test_bad_files_get_a_clear_answer(approved, outsider, page, export, command, tmp_path):
    bundle, other = export(), tmp_path / "other"
    other.write_text("Not a ZIP")
    assert command("verify", other)[0] == 2
    assert "not a ZIP file" in command("verify", other)[1]
    for content in (b"Not a ZIP", b"", bytes(range(100))):
        other.write_bytes(content)
        assert "holds no checkpoint" in command("verify", bundle, "--checkpoint", other)[1]
        assert "holds no public key" in command("verify", bundle, "--key", other)[1]
    signed = page(outsider).get("/teams/rival/checkpoint/").content
    other.write_bytes(signed)
    assert "not of 'rival'" in command("verify", bundle, "--checkpoint", other)[1]
    other.write_text(signed.decode(), "utf-16")
    assert "'rival', not of 'acme'" in command("verify", "--team", "acme", "--checkpoint", other)[1]
    assert "export it as CSV" in command("verify", bundle, "--checkpoint", tmp_path / "history.xlsx")[1]
    other.write_bytes(signed.replace(b"rival", b"acme"))
    assert "doesn't hold" in command("verify", bundle, "--checkpoint", other)[1]
    assert "No team is called" in command("evidence", "nobody", "-o", other)[1]

    whole = files_of(bundle)
    manifest = whole["manifest.json"]
    swapped = {
        name: whole[name].replace(b'"value"', b'"x"').replace(b'"blind"', b'"value"').replace(b'"x"', b'"blind"')
        for name in ("manifest.json", "tables/label.jsonl")
    }
    for changes, status, words in [
        ({"tables/label.jsonl": None}, 1, "has no tables/label.jsonl"),
        ({"tables/label.jsonl": b"[1]\n"}, 1, "malformed"),
        ({"tables/gateanswer.jsonl": b"{\n"}, 1, "line 1 of tables/gateanswer.jsonl is not JSON"),
        ({"tables/extra.jsonl": b""}, 1, "unlisted"),
        ({"tables/item.jsonl": whole["tables/item.jsonl"].replace(b'"content"', b'"x"')}, 1, "no erasure is on record"),
        (swapped, 1, "broken"),
        ({"manifest.json": manifest.replace(public_key().encode(), b"ab" * 32)}, 1, "signature"),
        ({"manifest.json": manifest.replace(b'"version": 1', b'"version": 2')}, 2, "Upgrade"),
        ({"manifest.json": b"[]"}, 2, "no evidence bundle"),
    ]:
        rewrite(bundle, {"tables/extra.jsonl": None} | whole | changes)
        found = command("verify", bundle)
        assert (found[0], words in found[1]) == (status, True), found


def test_a_bundle_holds_every_column_of_evidence_but_the_unsalted_fingerprint(owner):
    left_out = {
        (name, field.attname)
        for name, table in Database(owner.team).models.items()
        for field in table._meta.concrete_fields
        if issubclass(table, Evidence)
        and field.attname not in ("id", "event_id", "content", "salt", *table.chained[-1])
    }
    assert left_out == {("item", "fingerprint")}


def test_the_key_may_be_typed_and_a_bundle_cannot_vouch_for_itself(owner, export, command):
    bundle = export()
    assert "the key that you saved" in command("verify", bundle, "--key", public_key().upper())[1]
    assert command("verify", bundle, "--key", "ab" * 32)[0] == 1
    for option in ("--key", "--checkpoint"):
        assert "can't vouch for itself" in command("verify", bundle, option, bundle)[1]


def test_a_mistyped_command_or_file_is_bad_input(command):
    assert command("verify", "none.zip") == (2, "judge-registry: none.zip: No such file or directory.\n")
    status, said = command("verfy")
    assert (status, "no command “verfy”" in said) == (2, True)


def test_a_mistyped_folder_is_not_made(command, monkeypatch, tmp_path):
    monkeypatch.setenv("JUDGE_REGISTRY_HOME", str(tmp_path / "typo"))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    for arguments in (["verify"], ["backup", tmp_path / "backup.zip"]):
        assert "There is no folder" in command(*arguments)[1]
    assert list(tmp_path.iterdir()) == []
