from functools import partial

import pytest

from calibration.production.copying import edit_row
from calibration.production.erasing import erase_row
from calibration.production.flags.raising import flag_row
from calibration.production.models import ProductionRow, VerdictFile
from registry.errors import Refused
from tests.making import api_path, import_rows
from tests.production.making import ADDRESS, sent, tables_holding


@pytest.mark.parametrize("way", ["accepted", "imported"])
def test_an_erased_text_survives_in_no_row_flag_or_waiting_file(
    transactional_db, live, flag, api, sender, owner, project, way
):
    client, (row,) = api(owner), sent(answer=f"Mail {ADDRESS}")
    traces = {
        "reasoning": ADDRESS,
        "trace_id": ADDRESS,
        "link": f"https://t.example/{ADDRESS}",
        "slices": {"by": ADDRESS},
    }
    sender.post(live.rows, {"rows": [row | traces | {"id": "twin"}, row | {"id": "unjudged"}, *sent(start=1)]})
    other = sender.post(live.flags, {"key": "twin", "label": "fail", "why": ADDRESS}).json()["id"]
    client.post(f"{live.flags}dismiss/", {"flags": [other], "reason": f"{ADDRESS} is fine."})
    ProductionRow.objects.filter(key="unjudged").update(outcome="missing", value="")
    if way == "accepted":
        client.post(f"{live.flags}accept/", {"flags": [flag], "set": "answers"})
    else:
        import_rows(owner, live.set, [row["item"] | {"id": "own", "label": "fail"}])
    VerdictFile.objects.create(version=live.version, name="a.csv", data=f"answer\n{ADDRESS}".encode())

    reply = client.post(api_path(project, "erasures"), {"row": live.set.entries.latest("id").pk, "reason": "Asked"})

    assert reply.status_code == 201
    sender.post(live.rows, {"rows": [row]})
    assert tables_holding(ADDRESS) == [] and not VerdictFile.objects.exists()
    assert ProductionRow.objects.exclude(content="").get().key == "p1"
    assert "No row waits" in client.post(f"{live.rows}resume/").text


def test_an_owner_erases_a_text_that_never_became_an_item(transactional_db, live, flag, api, sender, owner, page):
    client, (row,), flagged = api(owner), sent(answer=f"Mail {ADDRESS}"), ProductionRow.objects.get()
    sender.post(live.rows, {"rows": [row | {"id": "twin", "trace_id": ADDRESS}, *sent(start=1)]})
    client.post(f"{live.flags}dismiss/", {"flags": [flag], "reason": f"{ADDRESS} is fine."})
    assert client.post(f"{live.rows}{flagged.pk}/erase/").json() == {"rows": 2}
    sender.post(live.rows, {"rows": [row]})
    assert tables_holding(ADDRESS) == [] and live.judge.project.jobs.latest("id").state == "done"
    assert "text was erased" in page(owner).get(flagged.get_absolute_url()).text

    other = sender.post(live.flags, {"key": "p1", "label": "fail", "why": "No."}).json()["id"]
    (accepted,) = client.post(f"{live.flags}accept/", {"flags": [other], "set": "answers"}).json()
    assert "of the set Answers. Erase it there" in client.post(f"{live.rows}{accepted['row']['id']}/erase/").text
    edit = live.judge.project.url("edit-production-row", "grader", accepted["row"]["id"])
    assert "a row of Answers" in page(owner).get(edit).text


@pytest.mark.parametrize(
    "change", [partial(edit_row, item={"answer": ADDRESS}), partial(flag_row, label="fail", why=ADDRESS)]
)
def test_a_change_that_an_erasure_overtakes_brings_no_text_back(transactional_db, live, sender, owner, change):
    sender.post(live.rows, {"rows": sent()})
    opened = ProductionRow.objects.get()
    erase_row(owner, ProductionRow.objects.get())
    with pytest.raises(Refused, match="erased"):
        change(owner, opened)
    assert tables_holding(ADDRESS) == []
