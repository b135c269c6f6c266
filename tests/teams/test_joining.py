import pytest
from django.test import Client
from django.utils import timezone

from registry.teams.joining import sign_in_link
from registry.teams.models import Invitation, User
from tests.people import PASSWORD, add_member

TEAM = "/api/v1/teams/acme/"
ACCOUNT = {"name": "Nia", "password": PASSWORD}


@pytest.fixture
def invite(api, owner):
    def invited(email="Nia@example.com", by=owner):
        return api(by).post(TEAM + "invitations/", {"email": email, "role": "reviewer"}).json()

    return invited


def roles(client):
    return {team["slug"]: team["role"] for team in client.get("/api/v1/teams/").json().get("results", [])}


def sign_in(email, password):
    client = Client()
    client.post("/accounts/login/", {"login": email, "password": password})
    return client


def test_the_first_link_makes_the_operator_once(db, client):
    link = sign_in_link(None)
    form = {**ACCOUNT, "email": "nia@example.com", "team": "Acme", "project": "App"}
    assert client.post(link, form).url == "/teams/acme/projects/app/"
    assert roles(client) == {"acme": "owner"}
    assert Client().post(link, {**form, "email": "late@example.com"}).status_code == 404
    assert User.objects.get().is_superuser


def test_an_invitation_works_once_and_opening_it_spends_nothing(invite, client):
    link = invite()["link"]
    assert Client().get(link).status_code == 200
    assert client.post(link, ACCOUNT).status_code == 302
    assert roles(client) == roles(sign_in("nia@example.com", PASSWORD)) == {"acme": "reviewer"}
    assert Client().post(link, ACCOUNT).status_code == 404


@pytest.mark.parametrize("ending", ["withdrawn", "replaced", "expired", "inviter demoted"])
def test_an_ended_invitation_admits_nobody(invite, api, owner, client, ending):
    inviter = add_member(owner, "owner", "second")
    invitation = invite(by=inviter)
    {
        "withdrawn": lambda: api(owner).delete(f"{TEAM}invitations/{invitation['id']}/"),
        "replaced": invite,
        "expired": lambda: Invitation.objects.update(expires=timezone.now()),
        "inviter demoted": lambda: api(owner).patch(f"{TEAM}members/{inviter.pk}/", {"role": "auditor"}),
    }[ending]()
    assert client.post(invitation["link"], ACCOUNT).status_code == 404
    assert not User.objects.filter(email="nia@example.com").exists()


def test_an_invitation_is_no_way_into_an_existing_account(invite, page, outsider, labeller, client):
    link = invite(outsider.user.email)["link"]
    assert client.post(link, ACCOUNT).url.startswith("/accounts/login/")
    assert roles(client) == {}
    assert "This invitation is for" in page(labeller).post(link).text
    invited = page(outsider)
    invited.post(link)
    assert roles(invited) == {"acme": "reviewer", "rival": "owner"}


def test_a_member_is_not_invited_again(invite, labeller):
    assert "in this team already" in invite(labeller.user.email.upper())["email"][0]


def test_a_new_password_ends_the_old_one_and_its_sessions(page, owner, client):
    earlier, link = page(owner), sign_in_link(owner.user)
    client.post(link, {"password": "quite another password"})
    assert roles(client) == roles(sign_in(owner.user.email, "quite another password")) == {"acme": "owner"}
    assert roles(earlier) == roles(sign_in(owner.user.email, PASSWORD)) == {}
    assert client.get(link).status_code == 404


def test_guessing_locks_that_account_for_a_while(owner, maintainer):
    for guess in range(5):
        sign_in(owner.user.email, f"guess {guess}")
    assert roles(sign_in(owner.user.email, PASSWORD)) == {}
    assert roles(sign_in(maintainer.user.email, PASSWORD)) == {"acme": "maintainer"}


def test_there_is_no_open_sign_up(db, client):
    assert client.post("/accounts/signup/", {"email": "a@example.com", "password1": PASSWORD}).status_code == 404
