from django.utils import timezone
from rest_framework.test import APIClient

from registry.teams.models import Token

TEAM = "/api/v1/teams/acme/"
TOKENS = TEAM + "tokens/"


def holding(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_and_ends_when_revoked(page, maintainer):
    session = page(maintainer)
    made = session.post(TOKENS, {"name": "pipeline"}, "application/json").json()
    assert holding(made["secret"]).get(TEAM + "projects/").status_code == 200
    assert session.get(TOKENS).json()["results"][0]["last_used"]
    stored = f"{list(Token.objects.values())}{list(maintainer.team.events.values())}"
    assert made["secret"] not in stored + session.get(TOKENS).text
    assert session.delete(f"{TOKENS}{made['id']}/").status_code == 204
    assert holding(made["secret"]).get(TEAM + "projects/").status_code == 401


def test_no_token_a_wrong_one_and_an_expired_one_are_refused(api, owner):
    expired = api(owner)
    Token.objects.update(expires=timezone.now())
    assert [client.get(TOKENS).status_code for client in (APIClient(), holding("jr_x"), expired)] == [401] * 3


def test_a_token_cannot_outlive_itself_through_another(api, maintainer):
    assert api(maintainer).post(TOKENS, {"name": "again", "days": None}).status_code == 403


def test_a_team_token_has_its_own_role_and_outlasts_its_maker(api, owner, maintainer):
    wanted = {"name": "audit", "role": "auditor"}
    assert api(maintainer).post(TOKENS, wanted).status_code == 403
    client = api(owner)
    assert client.post(TOKENS, {**wanted, "role": "owner"}).status_code == 400
    team_token = holding(client.post(TOKENS, wanted).json()["secret"])
    client.patch(f"{TEAM}members/{maintainer.pk}/", {"role": "owner"})
    client.delete(f"{TEAM}members/{owner.pk}/")
    assert [member["email"] for member in team_token.get(TEAM + "members/").json()["results"]] == [
        maintainer.user.email
    ]
    assert team_token.post(TEAM + "projects/", {"name": "New"}).status_code == 403


def test_nobody_sees_or_revokes_a_teammates_token(api, owner, labeller):
    (theirs,) = api(labeller).get(TOKENS).json()["results"]
    client = api(owner)
    assert theirs["id"] not in [token["id"] for token in client.get(TOKENS).json()["results"]]
    assert client.delete(f"{TOKENS}{theirs['id']}/").status_code == 404
