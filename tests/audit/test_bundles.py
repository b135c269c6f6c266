import subprocess
import sys
from io import BytesIO

import orjson

from calibration.audit import exporting
from labelling.exposure.door import Door, unseen
from labelling.exposure.models import Shown
from labelling.items.models import Item
from labelling.sets.services import reveal
from registry.history.wording import sentence
from registry.teams.services import create_project
from tests.audit.forging import files_of
from tests.decisions.making import measured
from tests.growth import cost_of
from tests.making import make_record
from tests.queue.rater import Rater, unlabelled_set
from tests.runs.making import called_judge

EVIDENCE = "/api/v1/teams/acme/evidence/"


def download(client, **query):
    reply = client.get(EVIDENCE, query)
    assert reply.status_code == 200, reply.content
    return files_of(BytesIO(reply.getvalue()))


def test_a_bundle_without_text_holds_none_and_no_other_teams_rows(api, owner, auditor, outsider, project):
    measured(owner, project, answer="ourtext", note="ournote", reasoning="ourreasoning")
    measured(outsider, create_project(outsider, "App"), answer="theirtext")
    client, fingerprint = api(auditor), Item.objects.earliest("id").fingerprint.encode()
    files = download(client)
    everything, bare = b"".join(files.values()), b"".join(download(client, text="false").values())
    for private in (b"ourtext", b"ournote", b"ourreasoning"):
        assert (private in everything, private in bare) == (True, False)
    assert not any(each in everything for each in (b"theirtext", b"Rival", fingerprint))
    assert len(files["tables/label.jsonl"].splitlines()) == 30
    assert b"Grader, version 1: not approved" in files["index.html"]
    assert {"kind": "judge", "id": project.judges.get().pk, "name": "Grader"} in map(
        orjson.loads, files["names.jsonl"].splitlines()
    )
    assert sentence(owner.team.events.latest("id")) == "Acme Auditor exported the team's evidence, without item text."


def test_held_out_rows_reach_an_auditor_only_and_stay_unspent(api, page, owner, maintainer, auditor, project):
    made, client = measured(owner, project, split="held-out"), api(maintainer)
    origins = set(project.items.values_list("origin", flat=True))
    refused = client.get(EVIDENCE, {"text": "false"})
    assert (refused.status_code, "held out" in refused.json()["detail"]) == (400, True)
    assert b"Have an auditor export it" in page(owner).get("/teams/acme/evidence/bundle/", follow=True).content
    download(api(auditor))
    assert not unseen(auditor, made.rubric, Shown.VERDICTS, origins)
    assert not made.set.entries.exclude(revealed=None).exists()

    reveal(owner, made.set, "held-out")
    assert unseen(maintainer, made.rubric, None, origins) == origins
    download(client)
    assert not any(unseen(maintainer, made.rubric, shown, origins) for shown in Shown)


def test_nobody_reads_a_row_that_they_owe_a_label(api, owner, maintainer, project):
    unlabelled_set(owner, project, 1)
    rater = Rater(client := api(maintainer), project)
    task = rater.next()
    assert client.get(EVIDENCE).status_code == 400
    rater.label(task)
    assert len(download(client)["tables/label.jsonl"].splitlines()) == 1


def test_what_a_bundle_shows_is_read_once_however_many_batches_note_it(owner, auditor, project, monkeypatch):
    door, noted = Door(auditor, measured(owner, project).rubric), []
    monkeypatch.setattr(door, "note", lambda shown: noted.extend(*shown.values()))
    at_once = cost_of(lambda: exporting._note_everything(door))
    monkeypatch.setattr(exporting, "_ORIGINS_AT_ONCE", 7)
    assert cost_of(lambda: exporting._note_everything(door)).queries == at_once.queries
    assert noted == 4 * sorted(Item.objects.values_list("origin", flat=True))


def test_a_bundle_of_a_called_judge_is_checked_with_no_django_and_no_data_folder(owner, project, model, export):
    made = called_judge(owner, project, model, repeats=3)
    make_record(owner, made.version, made.set)
    code = "import sys; sys.modules['django'] = None; from calibration.site.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, "verify", export()], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "records: 1" in done.stdout
