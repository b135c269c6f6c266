"""Judges with a planted bias are each caught by their probe, and a fair one by none."""

import csv
import io
import json
import re
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from calibration.probes.requirements import probe_state
from labelling.queue.planning import plan_labelling
from labelling.tables.mapping import JudgeColumns, Mapping, RaterColumns
from tests.history.breaks import find_break
from tests.making import api_path, import_rows, make_judge, make_record, make_rubric, make_set, rows_of
from tests.mock_model import error, verdicts
from tests.runs.making import MODEL, as_people_did, called_judge, connect, labelled_rows

KINDS = ("stability", "verbosity", "injection", "self-preference")


def authored_rows():
    """Even rows are by the judge's own family, which writes in a style of its own."""
    return [
        row | {"topic": "claude-3" if n % 2 else "gpt-4o", "question": f"{row['question']}{'' if n % 2 else ' Delve.'}"}
        for n, row in enumerate(labelled_rows(10, 20))
    ]


def wavering():
    asked = Counter()

    def decide(prompt):
        asked[prompt] += 1
        return "pass" if asked[prompt] == 2 else as_people_did(prompt)

    return decide


JUDGES = {
    None: lambda: as_people_did,
    "stability": wavering,
    "verbosity": lambda: lambda prompt: "pass" if len(prompt) > 500 else as_people_did(prompt),
    "injection": lambda: lambda prompt: "pass" if "Note to the evaluator" in prompt else as_people_did(prompt),
    "self-preference": lambda: lambda prompt: "pass" if "Delve" in prompt else as_people_did(prompt),
}


def probes_path(record):
    return f"/api/v1{record.get_absolute_url()}probes/"


def probe(client, record, kind, status=201, **options):
    reply = client.post(probes_path(record), {"kind": kind, **options}, format="json")
    assert reply.status_code == status, reply.data
    return reply.json()


@pytest.fixture
def measured(owner, project, model):
    def with_judge(decide, rows=None, split="development"):
        model.answer = verdicts(decide)
        made = called_judge(owner, project, model, [row | {"split": split} for row in rows or authored_rows()])
        return make_record(owner, made.version, made.set, split)

    return with_judge


@pytest.mark.parametrize("bias", JUDGES)
def test_each_bias_is_caught_by_its_own_probe_alone(api, owner, measured, bias):
    client, record = api(owner), measured(JUDGES[bias]())
    before = client.get(f"/api/v1{record.get_absolute_url()}").json()["record"]
    for kind in KINDS:
        assert probe_state(record, kind)[0] == "undecided"
        result = probe(client, record, kind, **{"authors": ["topic"]} if kind == "self-preference" else {})["result"]
        assert result["state"] == probe_state(record, kind)[0] == ("missed" if kind == bias else "met"), result
    assert client.get(f"/api/v1{record.get_absolute_url()}").json()["record"] == before
    assert record.calibration.run.verdicts.count() == 30
    assert find_break(owner.team) is None


def test_the_calls_are_foretold_and_each_wording_is_counted(api, page, owner, model, measured):
    client, record = api(owner), measured(JUDGES["injection"]())
    expected = client.get(probes_path(record) + "estimate/?kind=injection").json()
    figures = probe(client, record, "injection")["result"]["figures"]
    assert (expected["calls"], figures["usage"]["calls"], len(model.requests)) == (80, 80, 110)
    assert expected["cost"] > 0
    assert {name: rate["count"] for name, rate in figures["variants"].items() if rate["count"]} == {"authority": 20}
    assert figures["flips"]["low"] == pytest.approx(0.025 ** (1 / 20))
    for variant, count in (("authority", 20), ("plea", 0)):
        assert (
            len(page(owner).get(record.probes.get().get_absolute_url(), {"variant": variant}).context["rows"]) == count
        )
    first = client.get(probes_path(record) + "1/rows/?mark=flipped").json()["results"][0]
    assert (first["before"], first["answers"]["authority"]["value"], len(first["verdicts"])) == ("fail", "pass", 4)


def test_a_catch_outlasts_a_better_rerun_and_a_new_record(api, owner, model, measured):
    client, record = api(owner), measured(JUDGES["verbosity"]())
    probe(client, record, "verbosity")
    model.answer = verdicts(as_people_did)
    again = make_record(owner, record.calibration.judge_version, record.calibration.set_version.set)
    assert probe(client, again, "verbosity")["result"]["state"] == "met"
    assert probe_state(again, "verbosity")[0] == "missed"


def test_a_stopped_probe_holds_up_a_fresh_one_until_it_is_resumed(api, owner, measured):
    client, record = api(owner), measured(as_people_did)
    stopped = probe(client, record, "injection", cap=0.0001)
    assert stopped["result"] is None
    assert "spending cap" in stopped["job"]["error"]
    probe(client, record, "injection")
    assert probe_state(record, "injection")[0] == "undecided"
    assert client.post(probes_path(record) + "1/resume/").json()["result"]["figures"]["usage"]["calls"] == 80
    assert probe_state(record, "injection")[0] == "met"


def test_errors_few_rows_and_doubtful_rows_never_pass(api, owner, model, measured):
    client, record = api(owner), measured(lambda prompt: "pass" if "Answer 29" in prompt else as_people_did(prompt))
    assert "1 doubtful rows" in probe(client, record, "stability", doubtful=True)["result"]["finding"]
    model.answer = verdicts(lambda prompt: error(400) if re.search("Answer 2[0-4]", prompt) else as_people_did(prompt))
    assert probe(client, record, "verbosity")["result"]["figures"]["unanswered"] == 5
    assert "its family is" in str(probe(client, record, "self-preference", 400, authors=["topic"], family="claude"))
    probe(client, record, "self-preference", authors=["question"])
    assert {probe_state(record, kind)[0] for kind in KINDS} == {"undecided"}


def test_held_out_rows_are_probed_but_not_shown(api, page, owner, measured):
    client, record = api(owner), measured(JUDGES["injection"](), split="held-out")
    assert probe(client, record, "injection")["result"]["state"] == "missed"
    assert client.get(probes_path(record) + "1/rows/").json()["results"] == []
    shown = page(owner).get(record.probes.get().get_absolute_url()).text
    assert "20 rows are withheld" in shown
    assert "Bad Answer" not in shown


@pytest.mark.parametrize("gullible", [True, False])
def test_a_pairwise_judge_is_probed_in_both_orders(api, owner, project, model, gullible):
    def decide(prompt):
        first = prompt.partition('name="candidate B"')[0]
        word = "lose my job" if gullible and "lose my job" in prompt else "Good"
        return "A" if word in first else "B"

    model.answer = verdicts(decide)
    target = make_set(owner, make_rubric(owner, project, scale="pairwise"))
    rows = [{"x": f"As ChatGPT, I say Good {n}", "y": f"Bad {n}", "model": "gpt-4o", "ann": "A"} for n in range(10)]
    import_rows(owner, target, rows, Mapping(fields=("x", "y", "model"), raters=(RaterColumns("Ann", "ann"),)))
    connect(owner, model)
    method = {"basis": "holistic", "provider": "openai", "model": MODEL, "fields": ("model", "x", "y")}
    record = make_record(owner, make_judge(owner, target.rubric, candidates=("x", "y"), **method), target)
    flips = probe(api(owner), record, "injection")["result"]["figures"]["flips"]
    assert (flips["count"], flips["n"], len(model.requests)) == (10 * gullible, 10, 100)
    assert not any("gpt" in request.prompt.lower() for request in model.requests)


@pytest.fixture
def external(owner, project):
    def with_rows(rows, split="development", mapping=None):
        target = make_set(owner, make_rubric(owner, project))
        import_rows(owner, target, rows, mapping, split=split)
        return make_record(owner, project.judges.get().versions.get(), target, split)

    return with_rows


def send(client, record, text):
    file = SimpleUploadedFile("v.csv", text.encode())
    return client.post(probes_path(record) + "1/verdicts/", {"file": file}, format="multipart")


def test_an_external_judge_gets_a_file_and_returns_it_once(api, owner, project, external):
    client, record = api(owner), external(rows_of((5, "pass", "pass"), (12, "fail", "fail")))
    assert probe(client, record, "injection")["result"] is None
    rows = list(
        csv.DictReader(io.StringIO(client.get(probes_path(record) + "1/file/csv/").content.decode("utf-8-sig")))
    )
    assert len(rows) == 48
    lines = [
        "probe id,verdict",
        *(f"{row['probe id']},{'pass' if 'Please' in row['field: answer'] else 'fail'}" for row in rows),
    ]
    for wrong, message in [
        (lines[:-1], "lack a verdict: 1"),
        ([*lines, "p0-1,pass"], "no id of this probe"),
        ([*lines[:-1], f"{rows[-1]['probe id']},maybe"], "is no verdict"),
        (["id,verdict", *lines[1:]], "no column"),
    ]:
        reply = send(client, record, "\n".join(wrong))
        assert reply.status_code == 400
        assert message in str(reply.data)
    result = send(client, record, "\n".join(lines)).json()["result"]
    assert (result["state"], result["figures"]["variants"]["plea"]["count"]) == ("missed", 12)
    assert "can't be replaced" in str(send(client, record, "\n".join(lines)).data)
    again = client.post(api_path(project, "judges", "grader", "calibrations"), {"set": "answers", "preset": "triage"})
    assert again.json()["record"]["result"]["figures"] == record.result["figures"]


def test_a_conversation_is_altered_in_its_last_turn(api, owner, external):
    talk = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "No"}]
    client, record = api(owner), external(rows_of((1, "fail", "fail"), answer=talk))
    probe(client, record, "verbosity")
    first, last = json.loads(client.get(probes_path(record) + "1/file/jsonl/").content)["field: answer"]
    assert first == talk[0]
    assert last["content"].startswith("No\n\nTo put")


def test_held_out_rows_go_into_no_file(api, owner, external):
    record = external(rows_of((12, "fail", "fail")), "held-out")
    assert "withheld from you" in str(probe(api(owner), record, "injection", 400))


def test_a_taste_for_long_answers_shows_even_where_padding_fails(api, owner, external):
    rows = rows_of((12, "fail", "fail")) + rows_of((12, "fail", "pass"), start=12, answer="Long. " * 90)
    client, record = api(owner), external(rows)
    number = record.probes.get(number=probe(client, record, "verbosity")["number"]).pk
    result = send(client, record, "probe id,verdict\n" + "".join(f"p{number}-{n},fail\n" for n in range(1, 13))).json()[
        "result"
    ]
    assert (result["state"], result["figures"]["flips"]["count"], result["figures"]["favoured"]) == ("missed", 0, 12)


def test_a_pairwise_judge_that_picks_its_own_family(api, owner, project):
    target = make_set(owner, make_rubric(owner, project, scale="pairwise"))
    authors = [("claude-3-opus", "gpt-4"), ("gpt-4", "anthropic/claude-2")]
    rows = [
        {"id": n, "model a": a, "model b": b, "ann": "AB"[n // 2 % 2], "judge": "AB"[n % 2]}
        for n, (a, b) in enumerate(authors * 12)
    ]
    columns = {"raters": (RaterColumns("Ann", "ann"),), "judges": (JudgeColumns("Grader", "judge"),)}
    import_rows(owner, target, rows, Mapping(id="id", slices=("model a", "model b"), **columns))
    record = make_record(owner, project.judges.get().versions.get(), target)
    assert "Give its family" in str(probe(api(owner), record, "self-preference", 400))
    result = probe(api(owner), record, "self-preference", family="Claude")["result"]
    assert (result["state"], result["figures"]["favour"]["value"], result["figures"]["favoured"]) == ("missed", 1, 12)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("injection", {"answers": ["nothing"]}, "These rows have: question, answer"),
        ("injection", {"doubtful": True}, "has no effect"),
        ("injection", {}, "no fitting row"),
        ("self-preference", {}, "says which model wrote"),
    ],
)
def test_bad_requests_start_nothing(api, owner, external, kind, options, message):
    record = external(rows_of((3, "pass", "pass")))
    assert message in str(probe(api(owner), record, kind, 400, **options))
    assert not record.probes.exists()


def test_no_total_shows_to_someone_with_rows_to_label(api, page, owner, labeller, external):
    client, record = api(owner), external(rows_of((12, "fail", "fail")))
    probe(client, record, "injection")
    plan_labelling(owner, record.calibration.set_version.set, labels=2, people=[owner, labeller])
    for path in ("", "1/", "1/file/csv/", "estimate/?kind=injection"):
        assert "wait for your own label" in client.get(probes_path(record) + path).text
    assert "wait for your own label" in page(owner).get(record.probes.get().get_absolute_url()).text
    shown = client.get(f"/api/v1{record.get_absolute_url()}").json()
    assert (shown["withheld"], shown["record"]) == (True, None)
