from datetime import timedelta

import pytest
from django.utils import timezone

from calibration.audit.erasure import erase_item
from calibration.decisions.standing import standing
from calibration.production.flags.raising import gist_of
from calibration.production.models import Flag, ProductionRow, Stream
from calibration.production.private import masked
from calibration.production.upkeep import look_after_streams
from labelling.labels.models import Label
from labelling.queue.adjudicating import correct_label
from labelling.queue.planning import plan_labelling
from labelling.sets.editing import correct_item
from registry.history.canonical import canonical_bytes, sha256
from tests.making import api_path, make_record
from tests.production.making import ADDRESS, approved_judge, label_all, sent, tables_holding
from tests.sharing import built_once

shared, owner, project, live = built_once(approved_judge)


def test_an_accepted_flag_grows_the_set_and_starts_a_deadline(live, flag, api, maintainer, reviewer, labeller, project):
    client, later = api(maintainer), timezone.now() + timedelta(days=16)
    plan_labelling(maintainer, live.set, labels=1)
    assert tables_holding(ADDRESS)
    (accepted,) = client.post(f"{live.flags}accept/", {"flags": [flag], "set": "answers", "mask": True}).json()
    assert tables_holding(ADDRESS) == []
    entry = live.set.entries.get(pk=accepted["entry"])
    assert (entry.item.private["answer"], entry.sample.method) == ("Mail [email] reply 0", "flagged")
    assert standing(live.version, at=later).state == "stale"
    assert api(reviewer).get(live.flags).json()["results"][0]["state"] == "accepted"

    assert [label_all(member, live.set) for member in (maintainer, labeller)] == [0, 1]
    given = Label.objects.filter(item=entry.item).values_list("rater__user", "blind")
    assert dict(given) == {reviewer.user_id: "no", labeller.user_id: "yes"}

    mistakes = api_path(project, "judges", "grader", "mistakes")
    assert client.get(mistakes, {"now": "unmeasured"}).json()["results"][0]["flags"] == [flag]
    assert client.post(f"{mistakes}recalibrate/", {"set": "answers"}).status_code == 202
    assert client.get(mistakes, {"now": "wrong"}).json()["count"] == 7
    assert standing(live.version, at=later).state == "trusted"
    growth = client.get(api_path(project, "sets", "answers", "growth")).json()
    assert [stage["origins"] for stage in growth] == [{"unknown": 60}, {"unknown": 60, "flagged": 1}]


def test_overrides_are_flags_grouped_by_reason_and_settled_in_bulk(live, sender, api, maintainer, reviewer):
    reasons = ["Wrong date, order 12", "wrong date (order 99).", "Rude"]
    rows = [row | {"override": {"label": "fail", "why": why}} for row, why in zip(sent(3), reasons, strict=True)]
    assert [sender.post(live.rows, {"rows": rows}).json()["flags"] for _ in range(2)] == [3, 0]
    client, (first, second, third) = api(maintainer), Flag.objects.order_by("row").values_list("pk", flat=True)
    assert [group["count"] for group in client.get(f"{live.flags}reasons/").json()] == [2]
    assert client.post(f"{live.flags}merge/", {"flags": [first, second]}).json()[0]["merged_into"] == first
    assert client.post(f"{live.flags}dismiss/", {"flags": [second, third], "reason": "Fine."}).status_code == 400
    assert client.post(f"{live.flags}dismiss/", {"flags": [third], "reason": "Fine."}).json()[0]["reply"] == "Fine."
    (accepted,) = client.post(f"{live.flags}accept/", {"flags": [first], "set": "answers"}).json()
    assert live.set.entries.get(pk=accepted["entry"]).state == "unlabelled"
    assert api(reviewer).get(live.flags).json()["count"] == 0


def test_a_case_seen_elsewhere_is_stored_once_and_never_counted(live, sender):
    case = {"item": {"answer": "Seen in a ticket"}, "verdict": "pass", "label": "fail", "why": "No."}
    assert len({sender.post(live.flags, case).json()["id"] for _ in range(2)}) == 1
    assert not live.version.day_counts.exists()
    assert "said pass too" in sender.post(live.flags, case | {"label": "pass"}).json()["label"][0]


def test_private_data_is_found_and_ordinary_numbers_are_not():
    text = "Call +49 30 1234 5678 at 12 Baker Street, key sk-abcdefghijkl1234, card 4111 1111 1111 1111."
    assert masked([{"content": text}]) == [{"content": "Call [phone] at [address], key [key], card [account]."}]
    assert masked(plain := "Order 4401 of 2026-01-31 09:30, €1,200.50") == plain


@pytest.mark.parametrize("at_once", [True, False])
def test_a_name_that_is_edited_out_leaves_the_flaggers_reason_too(live, sender, api, reviewer, maintainer, at_once):
    sender.post(live.rows, {"rows": sent(answer="Dear Zuleika, your", reasoning="Greets Zuleika.")})
    flag = (
        api(reviewer).post(live.flags, {"key": "p0", "label": "fail", "why": "Zuleika's date is wrong."}).json()["id"]
    )
    client, edit = api(maintainer), {"item": sent(answer="Dear customer, your")[0]["item"]}
    if not at_once:
        client.patch(f"{live.rows}{ProductionRow.objects.get().pk}/", edit)
        assert Flag.objects.get().gist == gist_of("…'s date is wrong.")
    client.post(f"{live.flags}accept/", {"flags": [flag], "set": "answers"} | (edit if at_once else {}))
    assert tables_holding("Zuleika") == []
    assert Label.objects.latest("id").note == "…'s date is wrong."


def test_a_text_that_a_correction_replaced_is_erased_with_its_item(live, sender, api, owner):
    entry = live.set.entries.get(item__key="r1")
    earlier = entry.item.private
    correct_item(owner, entry, dict.fromkeys(earlier, "Reworded"))
    sender.post(live.rows, {"rows": [{"id": "again", "item": earlier, "verdict": "pass"}]})
    assert "Erase it there" in api(owner).post(f"{live.rows}{ProductionRow.objects.get().pk}/erase/").text


def a_month_passes():
    long_ago = timezone.now() - timedelta(days=31)
    ProductionRow.objects.update(received=long_ago)
    Flag.objects.exclude(settled=None).exclude(why="lately dismissed").update(settled=long_ago)
    Stream.objects.update(next_look=long_ago, next_drift_check=timezone.now() + timedelta(days=1))
    look_after_streams()


def overridden(row, name):
    return row | {"id": name, "override": {"label": "fail", "why": name}}


def test_a_merged_flag_expires_once_the_other_is_settled_and_still_leads_an_erasure(live, sender, api, owner):
    client, (first, second) = api(owner), sent(2, answer="Secret")
    sender.post(
        live.rows, {"rows": list(map(overridden, (first, second, second), ("kept", "merged", "twin"), strict=True))}
    )
    flags = dict(Flag.objects.values_list("why", "pk"))
    client.post(f"{live.flags}merge/", {"flags": [flags["merged"]], "into": flags["kept"]})
    a_month_passes()
    assert not ProductionRow.objects.filter(content="").exists()
    client.post(f"{live.flags}accept/", {"flags": [flags["kept"]], "set": "answers"})
    a_month_passes()
    assert ProductionRow.objects.get(content="").key == "merged"
    erase_item(owner, Flag.objects.get(pk=flags["kept"]).entry.item, "They asked.")
    assert tables_holding("Secret reply") == []


def test_an_expired_row_stays_withheld_with_its_sealed_twin(live, sender, api, owner, maintainer):
    client, rows = api(owner), sent(12)
    sender.post(live.rows, {"rows": rows})
    client.post(live.audits, {"size": 12})
    sender.post(live.rows, {"rows": [overridden(rows[0], "twin")]})
    client.post(f"{live.flags}dismiss/", {"flags": [Flag.objects.get().pk], "reason": "Fine."})
    client.post(f"{live.audits}1/release/")
    a_month_passes()
    assert ProductionRow.objects.get(content="").key == "twin"
    assert api(maintainer).get(live.rows).json()["results"] == []


def test_no_digest_that_outlives_a_text_confirms_a_guess(live, sender, api, owner, settings):
    client, item = api(owner), {"answer": "PIN 4711"}

    def digests():
        sender.post(live.rows, {"rows": [{"item": item, "verdict": "pass", "override": {"label": "fail", "why": "x"}}]})
        client.post(live.flags, {"item": item, "verdict": "pass", "label": "fail", "why": "No."})
        return {each for row in ProductionRow.objects.values_list("key", "fingerprint") for each in row}

    first = digests()
    assert len(first) == 3 and digests() == first
    assert tables_holding(sha256(canonical_bytes(item))[:32]) == []
    settings.ENCRYPTION_KEY = "another key"
    assert len(digests() - first) == 3


def test_the_text_of_a_dismissed_or_merged_flag_expires_and_its_fate_stays(live, sender, api, owner, reviewer):
    client, names = api(owner), ["open", "accepted", "dismissed", "merged", "flagged again", "lately dismissed"]
    sender.post(live.rows, {"rows": list(map(overridden, sent(6), names, strict=True))})
    flags = dict(Flag.objects.values_list("why", "pk"))
    client.post(f"{live.flags}accept/", {"flags": [flags["accepted"]], "set": "answers"})
    client.post(f"{live.flags}merge/", {"flags": [flags["merged"]], "into": flags["accepted"]})
    client.post(f"{live.flags}dismiss/", {"flags": [flags[name] for name in (names[2], *names[4:])], "reason": "Fine."})
    api(reviewer).post(live.flags, {"key": "flagged again", "label": "fail", "why": "Still wrong."})
    a_month_passes()
    emptied = Flag.objects.filter(row__content="").order_by("state").values_list("state", "why", "reply")
    assert list(emptied) == [("dismissed", "", ""), ("merged", "", "")]
    assert tables_holding("Good reply 2") == []


def test_a_mistake_stands_as_it_was_last_measured_on_its_present_text(live, api, owner, project):
    client, path = api(owner), api_path(project, "judges", "grader", "mistakes")
    relabelled, reworded = (live.set.entries.get(item__key=key) for key in ("r27", "r28"))
    correct_label(owner, relabelled, "fail", "The judge is right.")
    make_record(owner, live.version, live.set, preset="triage")
    correct_item(owner, reworded, {"answer": "Reworded"})
    found = {each["entry"]: each["now"] for each in client.get(path).json()["results"]}
    assert [found.pop(relabelled.pk), found.pop(reworded.pk), *found.values()] == [
        "right",
        "unmeasured",
        *["wrong"] * 4,
    ]


def test_a_flag_that_is_refused_says_what_to_change(live, sender):
    sender.post(live.rows, {"rows": sent()})
    for given, words in (
        ({"item": {"answer": "Seen"}}, "Give the verdict that you disagree with"),
        ({"key": "p0", "verdict": "fail"}, "only with an `item`"),
        ({"key": "p1"}, "Version 1 has no row with this id"),
    ):
        assert words in sender.post(live.flags, given | {"label": "fail", "why": "No."}).text
    assert not Flag.objects.exists()
