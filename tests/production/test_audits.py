from datetime import timedelta
from random import Random

from django.utils import timezone

from calibration.decisions.standing import standing
from calibration.production.audits.services import is_labelled
from calibration.production.models import Audit, ProductionRow, Stream
from calibration.production.upkeep import look_after_streams
from labelling.queue.claiming import next_task
from labelling.queue.planning import plan_labelling
from labelling.sets.splitting import move_rows
from tests.making import api_path, import_rows
from tests.production.making import approved_judge, label_all, sent


def released(client, live, **draw):
    assert client.post(live.audits, draw).status_code == 201
    assert client.post(f"{live.audits}1/release/").json()["state"] == "labelling"
    return Audit.objects.get().set


def test_an_audit_corrects_the_rate_and_turns_the_gate(live, sender, api, owner, labeller):
    client = api(owner)
    sender.post(live.rows, {"rows": [*sent(100), *sent(80, start=100, answer="Bad"), *sent(20, "fail", 200, "Bad")]})
    unknown = client.get(live.rate).json()["latest"]
    assert (unknown["raw"], unknown["estimate"]) == (0.9, None) and "random sample" in unknown["remark"]
    target = released(client, live, size=40, seed=3)
    ids = list(ProductionRow.objects.order_by("id").values_list("pk", flat=True))
    assert set(Audit.objects.get().draws.values_list("row", flat=True)) == set(Random(3).sample(ids, 40))
    plan_labelling(owner, target, labels=1)
    assert label_all(labeller, target) == 40
    Stream.objects.update(next_drift_check=timezone.now() + timedelta(days=1))
    look_after_streams()
    estimate = client.get(live.rate).json()["latest"]["estimate"]
    assert estimate["low"] < 0.5 < estimate["high"] < 0.9
    calibration = live.judge.calibrations.latest("number")
    assert (calibration.split, calibration.bar_version) == ("audit", live.record.calibration.bar_version)
    assert calibration.record.summary["tuned_rows"] == 0
    assert standing(live.version).state == "stale"


def test_a_drawn_row_stays_though_flagged_and_no_flag_brings_one_in(live, sender, api, owner, labeller):
    client = api(owner)
    sender.post(live.rows, {"rows": [*sent(9), *sent(start=9, answer="Bad")]})
    for case in ({"key": "p9"}, {"item": {"answer": "Bad, elsewhere"}, "verdict": "pass"}):
        flag = sender.post(live.flags, case | {"label": "fail", "why": "Wrong."}).json()["id"]
        client.post(f"{live.flags}accept/", {"flags": [flag], "set": "answers"})
    label_all(labeller, released(client, live, size=50))
    audit = client.get(f"{live.audits}1/").json()
    assert (audit["size"], audit["not_fresh"], audit["rate"]["labels"]) == (10, 0, 10)
    assert audit["rate"]["estimate"]["value"] == 0.9


def test_verdicts_and_blind_labels_never_meet(live, sender, api, owner, reviewer, auditor, page):
    sender.post(live.rows, {"rows": sent(10)})
    seen = api(reviewer).get(live.rows, {"q": "reply 3"}).json()["results"][0]
    target = released(api(owner), live)
    offered = page(owner).get(target.get_absolute_url()).text
    assert "Import a file" in offered and "Add a row" not in offered
    assert label_all(reviewer, target) == 9
    assert (api(reviewer).get(live.rows).json()["count"], api(auditor).get(live.rows).json()["count"]) == (0, 10)
    assert page(reviewer).get(ProductionRow.objects.get(pk=seen["id"]).get_absolute_url()).status_code == 404

    # Once the sample is revealed, only a task still hides a row, and every copy of its text.
    target.entries.update(revealed=1)
    sender.post(live.rows, {"rows": [row | {"id": f"again-{row['id']}"} for row in sent(10)]})
    held = next_task(owner, target.project, target).item.private
    shown = [row["item"] for row in api(owner).get(live.rows).json()["results"]]
    assert len(shown) == 18 and held not in shown
    assert label_all(owner, target) == 1


def test_the_count_of_disputes_leaves_out_rows_that_wait_for_the_readers_label(live, sender, api, owner, maintainer):
    sender.post(live.rows, {"rows": sent(10)})
    target = released(api(owner), live)
    assert next_task(maintainer, target.project, target)
    target.entries.update(state="disputed")
    assert [api(each).get(f"{live.audits}1/").json()["disputed"] for each in (owner, maintainer)] == [10, 9]


def test_a_scheduled_sample_is_drawn_masked_and_announced(live, sender, api, owner):
    sender.post(live.rows, {"rows": sent(12, answer="Call +44 20 7946 0958 for a")})
    api(owner).post(live.settings, {"audit_every_days": 7, "audit_size": 10, "audit_unattended": True})
    Stream.objects.update(next_audit=timezone.now(), next_drift_check=timezone.now() + timedelta(days=1))
    look_after_streams()
    assert Audit.objects.get().set.entries.filter(item__content__contains="[phone]").count() == 10
    assert "Audit 1" in owner.notices.get().text


def test_rows_drawn_within_labels_allow_rogan_gladen(owner, maintainer, project, sender, api):
    live = approved_judge(owner, project, sampled="within-label")
    sender.post(live.rows, {"rows": [*sent(74), *sent(26, "fail", 74)]})
    latest = api(owner).get(live.rate).json()["latest"]
    assert (latest["estimator"], round(latest["estimate"]["value"], 6)) == ("Rogan-Gladen", 0.8)
    assert next_task(maintainer, project, live.set)
    hidden = api(maintainer).get(live.rate).json()["latest"]
    assert (hidden["raw"], hidden["estimate"]) == (0.74, None) and "rows of calibration 1 to label" in hidden["remark"]


def test_drift_asks_for_an_audit_and_leaves_the_gate(live, sender, api, owner, page):
    client, before = api(owner), (timezone.now() - timedelta(days=1)).isoformat()
    sender.post(live.rows, {"rows": [*sent(100, time=before), *sent(100, start=100)]})
    assert [each["drifted"] for each in client.post(live.drift).json()["findings"]] == [False] * 3
    sender.post(live.rows, {"rows": sent(100, "fail", 200, "Ganz andere Antwort", slices={"topic": "legal"})})
    found = client.post(live.drift).json()
    assert [each["drifted"] for each in found["findings"]] == [True] * 3
    assert all("andere" in row["item"]["answer"] for row in found["unfamiliar"])
    assert "audit sample" in owner.notices.get().text and standing(live.version).state == "trusted"
    client.post(f"{live.drift}pick/", {"rows": [found["unfamiliar"][0]["id"]], "set": "answers"})
    assert live.set.entries.filter(sample__method="hand-picked").count() == 1


def test_a_longer_keeping_period_brings_no_flagged_row_back_into_a_draw(live, sender, api, owner):
    client = api(owner)
    sender.post(
        live.rows, {"rows": [*sent(5, answer="Bad", override={"label": "fail", "why": "No."}), *sent(20, start=5)]}
    )
    ProductionRow.objects.update(received=timezone.now() - timedelta(days=3))
    client.post(live.settings, {"keep_days": 2})
    Stream.objects.update(next_drift_check=timezone.now() + timedelta(days=1))
    look_after_streams()
    client.post(live.settings, {"keep_days": 30})
    sender.post(live.rows, {"rows": sent(10, start=25)})
    assert client.post(live.audits, {"size": 50}).json()["size"] == 10


def test_a_drawn_mistake_counts_in_the_calibration_though_its_flag_was_accepted(live, sender, api, owner, labeller):
    client = api(owner)
    tuned_on = {"id": "old", "item": {"question": "Question 0", "answer": "Answer 0"}, "verdict": "pass"}
    sender.post(live.rows, {"rows": [*sent(9), *sent(start=9, answer="Bad"), tuned_on]})
    flag = sender.post(live.flags, {"key": "p9", "label": "fail", "why": "Wrong."}).json()["id"]
    client.post(f"{live.flags}accept/", {"flags": [flag], "set": "answers"})
    label_all(labeller, released(client, live, size=50))
    client.post(f"{live.audits}1/calibrate/")
    record = live.judge.calibrations.get(split="audit").record
    assert (record.rows.count(), record.rows.filter(kind="false-pass").count()) == (10, 1)
    assert (record.summary["tuned_rows"], client.get(f"{live.audits}1/").json()["not_fresh"]) == (0, 1)

    flagged = live.set.entries.get(sample__method="flagged")
    import_rows(owner, live.set, [flagged.item.private | {"id": flagged.item.key, "split": "development"}])
    assert live.set.entries.filter(split="development").count() == 61


def test_an_erased_row_does_not_hold_an_audit_up(transactional_db, live, sender, api, owner, labeller, project):
    client = api(owner)
    sender.post(live.rows, {"rows": sent(10)})
    plan_labelling(owner, target := released(client, live), labels=1)
    client.post(api_path(project, "erasures"), {"row": target.entries.latest("id").pk, "reason": "Asked"})
    assert label_all(labeller, target) == 9
    assert is_labelled(target) and client.get(f"{live.audits}1/").json()["rate"]["labels"] == 9


def test_a_sample_takes_labels_but_no_other_row_and_loses_none(live, sender, api, owner, project):
    client = api(owner)
    sender.post(live.rows, {"rows": sent(10)})
    target = released(client, live)
    drawn, own = target.entries.earliest("id"), api_path(project, "sets", target.slug)
    case = {"item": {"answer": "Chosen"}, "verdict": "pass", "label": "fail", "why": "No."}
    upload = {"set": target.slug, "rows": [case["item"]], "mapping": {"fields": ["answer"]}}
    for address, body in (
        (f"{own}rows/", {"content": case["item"]}),
        (api_path(project, "imports"), upload),
        (f"{live.flags}accept/", {"flags": [sender.post(live.flags, case).json()["id"]], "set": target.slug}),
        (f"{own}rows/draw/", {"split": "held-out", "share": 50, "seed": 1}),
    ):
        reply = client.post(address, body)
        assert (reply.status_code, "is a random sample" in reply.text) == (400, True), reply.text
    again = client.post(api_path(project, "judges", "grader", "mistakes", "recalibrate"), {"set": target.slug})
    assert "from that audit" in again.text
    import_rows(owner, target, [drawn.item.private | {"label": "pass"}])
    import_rows(owner, live.set, [drawn.item.private])
    move_rows(owner, live.set, [live.set.entries.latest("id")], "development")
    moving = client.post(f"{own}rows/move/", {"rows": [drawn.pk], "split": "development"})
    assert "is a random sample" in moving.text
    assert list(target.entries.values_list("split", flat=True)) == ["audit"] * 10
    assert target.entries.get(reference="pass") == target.entries.exclude(revealed=None).get() == drawn


def test_an_audits_period_ends_with_its_rows_and_not_with_the_draw(live, sender, api, owner):
    sent_at = timezone.now() - timedelta(days=3)
    sender.post(live.rows, {"rows": sent(10, time=sent_at.isoformat())})
    (client := api(owner)).post(live.audits, {})
    (point,) = client.get(live.rate).json()["audits"]
    assert point["since"] == point["until"] == sent_at.date().isoformat()
