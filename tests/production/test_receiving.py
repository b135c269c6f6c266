from datetime import timedelta

import orjson
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from calibration.decisions.services import revoke
from calibration.decisions.standing import standing
from calibration.production.models import ProductionRow, Stream, VerdictFile
from calibration.production.rows.files import forget_files
from calibration.production.rows.routing import Router
from calibration.production.upkeep import look_after_streams
from registry.judges.outcomes import Answer, Outcome
from tests.access.test_routes import PATTERNS
from tests.production.making import approved_judge, sent
from tests.sharing import built_once

shared, owner, project, live = built_once(approved_judge)


def test_a_batch_sent_twice_is_stored_once_and_outside_the_history(live, sender, api, owner):
    reader, events = api(owner), owner.team.events.count()
    batch = {"rows": [*sent(3, reasoning="a\0b"), {"item": {"answer": "No id\0"}, "verdict": False}]}
    assert sender.post(live.rows, batch).json()["stored"] == 4
    assert sender.post(live.rows, batch).json() == {
        "stored": 0,
        "repeated": 4,
        "to_review": 0,
        "to_judge": 0,
        "flags": 0,
    }
    assert [reader.get(live.rate).json()["latest"][name] for name in ("passes", "judged")] == [3, 4]
    assert reader.get(live.rows, {"q": "REPLY 1"}).json()["results"][0]["reasoning"] == "a\0b"
    assert owner.team.events.count() == events


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"verdict": "maybe"}, "Row 2, verdict: “maybe” is not on the scale"),
        ({"verdict": None}, "is external"),
        ({"item": "text"}, "Row 2, item"),
        ({"version": 9}, "no such version"),
        ({"time": "2999-01-01"}, "in the future"),
        ({"link": "javascript:alert(1)"}, "Row 2, link"),
        ({"verdit": "pass"}, "no field “verdit”"),
        ({"id": "p0"}, "Row 2, id: The id “p0” was sent before"),
    ],
)
def test_one_bad_row_refuses_the_batch_and_is_named(live, sender, fault, words):
    first, second = sent(2)
    reply = sender.post(live.rows, {"rows": [first, second | fault]})
    assert reply.status_code == 400 and words in reply.json()["rows"][0]
    assert not ProductionRow.objects.exists()


def test_a_senders_token_opens_nothing_else(sender, live):
    known, opened = {"team": "acme", "project": "app", "slug": "grader"}, set()
    for name, pattern in PATTERNS.items():
        for method in list(getattr(pattern.callback, "actions", ())):
            address = reverse(name, kwargs={part: known.get(part, 1) for part in pattern.pattern.regex.groupindex})
            if getattr(sender, method)(address).status_code != 403:
                opened.add((method, name))
    assert opened == {("post", "api-productionrows-list"), ("post", "api-flags-list")}


def test_the_queue_holds_what_the_approval_sends_to_a_person(live, sender, api, reviewer):
    rows = [
        *sent(slices={"topic": "billing"}),
        *sent(start=1, slices={"topic": "legal"}),
        *sent(start=2, answer="Long " * 400),
        *sent(start=3, verdict="cannot judge"),
        *sent(start=4, verdict="(error)"),
    ]
    sender.post(live.rows, {"rows": rows})
    client = api(reviewer)
    queue = client.get(live.rows, {"state": "queue"}).json()["results"]
    assert [row["route"] for row in queue] == ["no-verdict", "cannot-judge", "out-of-scope", "out-of-scope"]
    client.post(f"{live.rows}{queue[2]['id']}/review/", {"opinion": "agree"})
    client.post(f"{live.rows}{queue[3]['id']}/review/", {"opinion": "unsure"})
    assert [client.get(live.rows, {"state": state}).json()["count"] for state in ("queue", "unsure")] == [3, 1]


def test_a_revoked_approval_routes_no_later_batch(live, sender, owner):
    def to_review(start):
        return sender.post(live.rows, {"rows": sent(start=start, slices={"topic": "legal"})}).json()["to_review"]

    assert to_review(0) == 1
    revoke(owner, live.version, "It drifted.")
    assert to_review(1) == 0


def test_confidence_below_the_threshold_or_missing_goes_to_a_person():
    router = Router(None)
    router.scope = {"slices": {}, "threshold": 0.8, "person_checks": []}
    routes = [router.route(Answer(Outcome.JUDGED, "pass", each), {}, {}) for each in (0.8, 0.79, None, "high")]
    assert routes == ["", *["low-confidence"] * 3]


def test_another_served_model_makes_the_approval_stale(live, sender):
    sender.post(live.rows, {"rows": sent(served_model="one")})
    assert standing(live.version).state == "trusted"
    sender.post(live.rows, {"rows": sent(start=1, served_model="two")})
    assert standing(live.version).state == "stale"


def test_rows_expire_unless_flagged_and_their_counts_stay(live, sender, api, owner):
    sender.post(live.rows, {"rows": sent(3)})
    sender.post(live.flags, {"key": "p1", "label": "fail", "why": "Wrong."})
    api(owner).post(live.settings, {"keep_days": 5})
    ProductionRow.objects.exclude(key="p2").update(received=timezone.now() - timedelta(days=6))
    Stream.objects.update(next_drift_check=timezone.now() + timedelta(days=1))
    look_after_streams()
    assert set(ProductionRow.objects.values_list("key", flat=True)) == {"p1", "p2"}
    assert api(owner).get(live.rate).json()["latest"]["judged"] == 3


def test_a_file_is_imported_once_and_never_kept(live, api, owner):
    def upload(text):
        file = SimpleUploadedFile("rows.csv", f"ID,answer,topic,Verdict,Trace ID\n{text}".encode())
        return api(owner).post(f"{live.rows}file/", {"file": file, "slices": ["topic"]}, format="multipart").json()

    assert [upload("a,Yes,billing,PASS,t1\nb,No,legal,fail,t2")["result"]["stored"] for _ in range(2)] == [2, 0]
    row = ProductionRow.objects.get(key="b")
    assert (row.fields, row.slices, row.trace_id) == ({"answer": "No"}, {"topic": "legal"}, "t2")
    assert "Row 3, verdict" in upload("c,Yes,billing,pass,t3\nd,No,legal,perhaps,t4")["detail"]
    forget_files()
    assert not VerdictFile.objects.exists()


def test_no_column_of_a_file_is_dropped_or_misnamed(live, api, owner):
    def upload(**row):
        file = SimpleUploadedFile("rows.jsonl", orjson.dumps(row | {"verdict": "pass"}))
        return api(owner).post(f"{live.rows}file/", {"file": file}, format="multipart").text

    upload(item={"question": "Why?"}, answer="So.", slices={"topic": "legal"}, **{"Slice:language": "de"})
    upload(item="Kettle", answer="Sent.")
    assert [(row.fields, row.slices) for row in ProductionRow.objects.order_by("id")] == [
        ({"question": "Why?", "answer": "So."}, {"topic": "legal", "language": "de"}),
        ({"item": "Kettle", "answer": "Sent."}, {}),
    ]
    assert "Choose the right label" in upload(answer="No.", override_reason="It is wrong.")


def test_a_batch_sent_to_an_address_without_its_slash_fails_and_says_why(live, sender):
    reply = sender.post(live.rows.rstrip("/"), {"rows": sent()})
    assert (reply.status_code, "ends in /" in reply.text) == (404, True)


def test_rows_are_found_by_their_verdict_as_it_was_sent(live, sender, api, reviewer):
    sender.post(live.rows, {"rows": [*sent(1, "Pass"), *sent(2, "cannot judge", 1), *sent(3, "(error)", 3)]})
    found = [api(reviewer).get(live.rows, {"verdict": word}).json() for word in ("Pass", "cannot judge", "(error)")]
    assert [each["count"] for each in found] == [1, 2, 3]


def test_a_bad_slice_is_named_as_a_slice(live, sender):
    assert "Row 1, slices: “link”" in sender.post(live.rows, {"rows": sent(slices={"link": [1]})}).json()["rows"][0]
