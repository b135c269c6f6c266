from datetime import date

import pytest

from registry.errors import Refused
from registry.history.wording import sentence
from registry.teams.joining import accept_invitation, invite, new_user
from registry.teams.services import change_role
from registry.terms.jobs import CHORES
from tests.decisions.making import days_later, in_days

AUDITORS, EVENTS = "/api/v1/teams/acme/auditors/", "/api/v1/teams/acme/events/"


def test_pages_and_tokens_end_with_the_last_day_even_with_no_scheduler(api, page, owner, auditor, approved):
    reply = api(owner).put(f"{AUDITORS}{auditor.pk}/", {"last_day": in_days(2)})
    assert reply.json()["last_day"] == in_days(2)
    browser, client = page(auditor), api(auditor)

    def statuses():
        gate = client.get("/api/v1/gate/acme/app/grader/")
        return [reply.status_code for reply in (browser.get("/teams/acme/history/"), client.get(EVENTS), gate)]

    with days_later(2):
        CHORES[0]()
        assert statuses() == [200, 200, 200]
    with days_later(3):
        assert statuses() == [404, 404, 404]
        assert "Grader" not in browser.get("/audit/").text
        assert "acme" not in client.get("/api/v1/teams/").text
        CHORES[0]()
        CHORES[0]()
        assert statuses() == [404, 401, 401]
    ended = owner.team.events.get(kind="member.term_ended")
    assert sentence(ended) == f"Acme Auditor left the team, since their last day as auditor was {in_days(2)}."
    again = accept_invitation(invite(owner, auditor.user.email, "auditor")[0], auditor.user)
    with days_later(9):
        assert page(again).get("/teams/acme/history/").status_code == 200


def test_an_invitation_carries_the_last_day(api, owner):
    invitation, _ = invite(owner, "new@firm.example", "auditor", date.fromisoformat(in_days(1)))
    with days_later(2), pytest.raises(Refused, match="has passed"):
        accept_invitation(invitation, new_user(invitation.email, "New"))
    accept_invitation(invitation, new_user(invitation.email, "New"))
    assert [each["last_day"] for each in api(owner).get(AUDITORS).json()["results"]] == [in_days(1)]


def test_a_last_day_is_for_auditors_and_can_be_lifted(api, page, owner, auditor, maintainer):
    client, address = api(owner), f"{AUDITORS}{auditor.pk}/"
    assert client.put(f"{AUDITORS}{maintainer.pk}/", {"last_day": in_days(1)}).status_code == 404
    assert "has passed" in client.put(address, {"last_day": in_days(-1)}).text
    client.put(address, {"last_day": in_days(1)})
    assert client.put(address, {"last_day": None}).json()["last_day"] is None
    client.put(address, {"last_day": in_days(1)})
    change_role(owner, auditor, "maintainer")
    with days_later(2):
        assert page(auditor).get("/teams/acme/history/").status_code == 200
