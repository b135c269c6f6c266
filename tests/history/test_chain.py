import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, models

from registry.history.canonical import canonical, sha256
from registry.history.chain import record
from registry.rubrics.models import RubricVersion
from registry.rubrics.scales import Scale
from registry.rubrics.services import create_rubric, revise_rubric
from registry.rubrics.wording import Wording
from registry.teams.services import create_project
from tests.database import without_triggers
from tests.history.breaks import find_break

PASS_FAIL = Scale.parse("pass-fail")


@pytest.fixture
def rubric(owner, project):
    """Leaves four entries: the team, the project, and two versions."""
    rubric = create_rubric(owner, project, "Tone", PASS_FAIL, Wording("Polite.")).rubric
    revise_rubric(owner, rubric, PASS_FAIL, Wording("Kind."), "Softer")
    return rubric


def test_anyone_can_check_the_chain_from_the_api(api, owner, outsider, rubric):
    events = api(owner).get("/api/v1/teams/acme/events/").json()["results"][::-1]
    previous = "0" * 64
    for number, event in enumerate(events, 1):
        assert (event["number"], json.loads(event["body"])["previous"]) == (number, previous)
        previous = hashlib.sha256(event["body"].encode()).hexdigest()
        assert event["hash"] == previous
    assert events[3]["sentence"] == "Acme Owner saved version 2 of the rubric Tone."
    assert len(events) == 5


def entry(team, number=3):
    return team.events.filter(number=number)


def forge(team, **changes):
    body = canonical(entry(team).get().entry | changes)
    entry(team).update(body=body, hash=sha256(body.encode()))


def slip_in(team):
    version = RubricVersion.objects.get(number=1)
    version.pk, version.number = None, 9
    models.Model.save(version, force_insert=True)


def remove(rows):
    rows._raw_delete(rows.db)


@pytest.mark.parametrize(
    ("tamper", "number", "reason"),
    [
        (lambda team: entry(team).update(body="not JSON"), 3, "it was changed"),
        (lambda team: entry(team).update(kind="bar.created"), 3, "it was changed"),
        (lambda team: remove(entry(team, 2)), 2, "missing"),
        (lambda team: forge(team, name="Other"), 4, "doesn't follow"),
        (lambda team: forge(team, actor=7), 3, "it was changed"),
        (lambda team: forge(team, evidence={"tables": {"rubricversion": {"columns": 9}}}), 3, "evidence"),
        (lambda team: RubricVersion.objects.filter(number=2).update(note="Other"), 4, "evidence"),
        (lambda team: remove(RubricVersion.objects.filter(number=1)), 3, "evidence"),
        (slip_in, 3, "evidence"),
    ],
)
def test_tampering_is_found_and_located(owner, outsider, rubric, tamper, number, reason):
    assert find_break(owner.team) is None
    with without_triggers():
        tamper(owner.team)
    found = find_break(owner.team)
    assert found.number == number
    assert reason in found.reason
    assert find_break(outsider.team) is None


def test_a_bulk_write_is_one_event(owner, rubric):
    with record(owner, "rubric.revised") as change:
        change.about(rubric, version=5)
        change.add_many(RubricVersion, rubric_id=rubric.pk, number=[3, 4, 5], scale_spec="1-5", wording_json="{}")
    assert entry(owner.team, 5).get().entry["evidence"]["count"] == 3
    assert revise_rubric(owner, rubric, PASS_FAIL, Wording("Brief."), "After").number == 6
    assert find_break(owner.team) is None


def test_writers_at_once_never_fork_the_chain(transactional_db, owner, outsider, rubric):
    def write(writer):
        try:
            for turn in range(5):
                revise_rubric(owner, rubric, PASS_FAIL, Wording(f"{writer} {turn}"), "Again")
                create_project(outsider, f"Project {writer} {turn}")
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
    assert (owner.team.events.count(), outsider.team.events.count()) == (34, 31)
    assert sorted(rubric.versions.values_list("number", flat=True)) == list(range(1, 33))
    assert find_break(owner.team) is find_break(outsider.team) is None
