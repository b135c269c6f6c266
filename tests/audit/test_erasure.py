from pathlib import Path

import orjson
import pytest
from django.apps import apps
from django.db import connection

from calibration.audit.erasure import erase_item
from calibration.imports.services import Destination, begin_import
from calibration.review.causes import give_cause
from calibration.review.models import Suggestion
from calibration.runs.trials import start_trial
from labelling.queue.adjudicating import adjudicate
from labelling.sets.editing import correct_item
from labelling.sets.splitting import move_rows
from registry.errors import Refused
from registry.history.canonical import canonical_bytes, sha256
from registry.jobs.models import Job
from tests.audit.forging import files_of
from tests.database import run_jobs_at_once
from tests.making import api_path, import_rows, make_record, make_rubric, make_set, rows_of
from tests.mock_model import verdicts
from tests.runs.making import called_judge, labelled_rows

MARKER = "zq7secretmarker"


def tables_holding(marker):
    return {
        table._meta.model_name
        for table in apps.get_models()
        for row in table._base_manager.values_list()
        if any(marker in str(bytes(cell) if isinstance(cell, memoryview) else cell) for cell in row)
    }


def test_the_text_survives_nowhere_and_the_figures_stay(
    transactional_db, api, page, owner, project, model, export, command
):
    rows = labelled_rows(3, 3)
    # Long enough to spill into pages of its own, which SQLite frees without clearing them.
    rows[5] |= {"answer": f"Bad {MARKER} " * 2000, "note": f"It says {MARKER}"}
    model.reset(verdicts(lambda prompt: "pass"))
    made = called_judge(owner, project, model, [*rows, rows[5] | {"id": "twin"}])
    record, entry = make_record(owner, made.version, made.set), made.set.entries.get(item__key="r5")
    give_cause(owner, record, list(record.rows.filter(kind="false-pass").values_list("pk", flat=True)), "taste", MARKER)
    adjudicate(owner, entry, "decided", f"Because of {MARKER}", "fail")
    start_trial(owner, made.rubric, made.version.method, made.connection)
    Suggestion.objects.create(record=record, draft_json=orjson.dumps({"text": MARKER}).decode())
    correct_item(owner, entry, {"question": f"Again {MARKER}"})
    begin_import(owner, Destination(project, made.rubric, made.set), "again.json", [orjson.dumps(rows[5:])])
    project.jobs.filter(pk=project.jobs.earliest("id").pk).update(error=f"Row 6 holds “{MARKER}”")
    assert tables_holding(MARKER) >= {
        "item",
        "label",
        "adjudication",
        "verdict",
        "cause",
        "uploadpart",
        "import",
        "job",
    }
    client, before = api(owner), export(name="before.zip")
    figures = client.get(made.calibrations + "1/").json()

    reply = client.post(api_path(project, "erasures"), {"row": entry.pk, "reason": "Request 17"})

    assert reply.status_code == 201, reply.content
    assert tables_holding(MARKER) == set()
    assert project.jobs.latest("id").state == "done"
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        assert not [file for file in database.parent.glob(f"{database.name}*") if MARKER.encode() in file.read_bytes()]
    bundle = export()
    assert MARKER.encode() not in b"".join(files_of(bundle).values())
    assert project.items.exclude(content=None).count() == 5
    assert client.get(made.calibrations + "1/").json() == figures
    for arguments in ([bundle], []):
        status, said = command("verify", *arguments, "--checkpoint", before)
        assert status == 0, said
        assert f"Erased at entry {reply.json()['entry']}, by Acme Owner" in said
        assert "Reason: Request 17" in said

    row = record.rows.get(row__entry=entry)
    browser = page(owner)
    for address in (entry.get_absolute_url(), record.get_absolute_url(), record.calibration.url("record-row", row.pk)):
        assert browser.get(address).status_code == 200
    assert "no text left" in client.post(api_path(project, "erasures"), {"row": entry.pk, "reason": "Again"}).text
    assert make_record(owner, made.version, made.set).calibration.number == 2


def test_importing_the_same_file_again_brings_nothing_back(api, owner, project, approved, sent_jobs, monkeypatch):
    entry = approved.set.entries.get(item__key="r29")
    assert api(owner).post(api_path(project, "erasures"), {"row": entry.pk, "reason": "Asked"}).status_code == 201
    run_jobs_at_once(monkeypatch)
    import_rows(owner, approved.set, rows_of((1, "fail", "fail"), start=29))
    assert tables_holding("Answer 29") == set()

    # Under a new id it does come back, as text that a judge was tuned on.
    import_rows(owner, approved.set, rows_of((1, "fail", "fail"), start=29, id="new"))
    with pytest.raises(Refused, match="frozen"):
        move_rows(owner, approved.set, [approved.set.entries.get(item__key="new")], "held-out")


@pytest.mark.parametrize("given", [{}, {"id": "own"}, {"id": "0123456789abcdef #2"}])
def test_an_erased_item_confirms_no_guess_and_is_still_known(transactional_db, owner, project, given):
    target, text = make_set(owner, make_rubric(owner, project)), {"answer": "PIN 4711"}
    import_rows(owner, target, [text | given | {"split": "held-out"}])
    erase_item(owner, project.items.get(), "Asked")
    assert tables_holding(sha256(canonical_bytes(text))[:32]) | tables_holding("0123456789abcdef") == set()
    for row in (text | given, text):
        import_rows(owner, target, [row])
    assert project.items.get().content is None
    import_rows(owner, target, [text | {"id": "new"}])
    assert target.entries.get(item__key="new").split == "held-out"


@pytest.mark.parametrize(("reason", "running", "words"), [(" ", False, "blank"), ("Asked", True, "is running")])
def test_a_refused_erasure_changes_nothing(api, owner, project, approved, reason, running, words):
    project.jobs.update(state=Job.State.RUNNING if running else Job.State.DONE)
    reply = api(owner).post(api_path(project, "erasures"), {"row": approved.set.entries.first().pk, "reason": reason})
    assert (reply.status_code, words in reply.text) == (400, True)
    assert not project.items.filter(content=None).exists()
