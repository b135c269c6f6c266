import pytest

from registry.teams.models import Membership
from registry.teams.services import change_role, remove_member

TEAM = "/api/v1/teams/acme/"


def test_a_token_lists_its_own_team_only(api, page, owner):
    assert page(owner).post("/api/v1/teams/", {"name": "Second"}, "application/json").status_code == 201
    assert [team["slug"] for team in page(owner).get("/api/v1/teams/").json()["results"]] == ["acme", "second"]
    assert api(owner).get("/api/v1/teams/").json()["results"] == [{"name": "Acme", "slug": "acme", "role": "owner"}]
    assert api(owner).get("/api/v1/teams/second/projects/").status_code == 404


def test_only_a_signed_in_owner_starts_a_team(api, page, owner, maintainer):
    assert page(maintainer).post("/api/v1/teams/", {"name": "Mine"}, "application/json").status_code == 403
    assert api(owner).post("/api/v1/teams/", {"name": "Mine"}).status_code == 403


def test_a_project_is_made_archived_and_brought_back(api, maintainer):
    client = api(maintainer)
    assert client.post(TEAM + "projects/", {"name": "GPT-4.1  chat"}).json()["slug"] == "gpt-4-1-chat"
    for archived, listed in [(True, 0), (False, 1)]:
        assert client.patch(TEAM + "projects/gpt-4-1-chat/", {"archived": archived}).json()["archived"] is archived
        assert client.get(TEAM + "projects/?archived=false").json()["count"] == listed


@pytest.mark.parametrize("name", ["APP", "", "???", "x" * 101, "a\0b", "a\x1bb"])
def test_a_bad_or_taken_name_changes_nothing(api, owner, project, name):
    client = api(owner)
    events = owner.team.events.count()
    reply = client.post(TEAM + "projects/", {"name": name})
    assert (reply.status_code, list(reply.json())) == (400, ["name"])
    assert (owner.team.projects.count(), owner.team.events.count()) == (1, events)


def test_only_an_owner_changes_a_role(api, owner, maintainer, labeller, outsider):
    address = f"{TEAM}members/{labeller.pk}/"
    statuses = [api(actor).patch(address, {"role": "auditor"}).status_code for actor in (outsider, maintainer, owner)]
    assert statuses == [404, 403, 200]
    assert api(owner).patch(f"{TEAM}members/{outsider.pk}/", {"role": "auditor"}).status_code == 404
    assert Membership.objects.get(pk=labeller.pk).role == "auditor"


def test_the_last_owner_stays_until_there_is_another(api, owner, maintainer):
    client, address = api(owner), f"{TEAM}members/{owner.pk}/"
    for reply in (client.patch(address, {"role": "auditor"}), client.delete(address)):
        assert reply.status_code == 400
        assert "needs an owner" in reply.json()["detail"]
    assert client.patch(f"{TEAM}members/{maintainer.pk}/", {"role": "owner"}).status_code == 200
    assert client.delete(address).status_code == 204


def test_a_removed_member_is_an_outsider(api, page, owner, maintainer):
    token, session = api(maintainer), page(maintainer)
    assert token.get(TEAM + "projects/").status_code == session.get(TEAM + "projects/").status_code == 200
    api(owner).delete(f"{TEAM}members/{maintainer.pk}/")
    assert token.get(TEAM + "projects/").status_code == 401
    assert session.get(TEAM + "projects/").status_code == 404


def test_a_change_of_role_does_not_undo_a_removal_that_it_raced(owner, labeller):
    read_earlier = Membership.objects.get(pk=labeller.pk)
    remove_member(owner, labeller)
    change_role(owner, read_earlier, "maintainer")
    assert not Membership.objects.get(pk=labeller.pk).is_active
