import pytest
from allauth.mfa.models import Authenticator
from django.test import Client

from registry.teams.joining import invite, sign_in_link
from tests.people import PASSWORD
from tests.signin.ways import by_password, by_provider, code_for, roles, turn_on_two_factor

ASKING = "/accounts/two-factor/authenticate/"


@pytest.fixture
def factors(owner):
    return turn_on_two_factor(owner.user)


@pytest.mark.parametrize("way", ["password", "link", "link while signed in", "reusable link", "provider", "admin"])
def test_every_way_in_asks_for_the_code(way, factors, owner, outsider, provider, page):
    client = page(outsider) if way == "link while signed in" else Client()
    credentials = {"login": owner.user.email, "username": owner.user.email, "password": PASSWORD}
    if way == "provider":
        provider.signs_in(owner.user.email)
        client = by_provider()
    elif "link" in way:
        client.post(sign_in_link(owner.user, reusable="reusable" in way), credentials)
    else:
        client.post(
            client.post("/admin/login/", credentials).url if way == "admin" else "/accounts/login/", credentials
        )
    assert roles(client) == {}
    assert "code is wrong" in client.post(ASKING, {"code": "12345"}).text
    assert client.post(ASKING, {}).status_code == 200
    assert roles(client) == {}
    client.post(ASKING, {"code": code_for(factors[0], ahead=30)})
    assert roles(client) == {"acme": "owner"}


def test_an_invitation_waits_for_the_code(factors, owner, outsider):
    _, link = invite(outsider, owner.user.email, "auditor")
    client = by_password(owner.user)
    assert client.post(link, {"name": "Nia", "password": PASSWORD}).url.startswith("/accounts/login/")
    assert roles(client) == {}
    client.post(ASKING, {"code": factors[1][0]})
    client.post(link)
    assert roles(client) == {"acme": "owner", "rival": "auditor"}


def test_a_changed_encryption_key_lets_nobody_in_and_says_why(factors, owner, settings):
    client, settings.ENCRYPTION_KEY = by_password(owner.user), "another key"
    assert "encryption key has changed" in client.post(ASKING, {"code": factors[1][0]}, follow=True).text
    assert roles(client) == {}


def test_each_code_works_once(factors, owner):
    for code in (code_for(factors[0], ahead=30), factors[1][0]):
        for expected in ({"acme": "owner"}, {}):
            client = by_password(owner.user)
            client.post(ASKING, {"code": code})
            assert roles(client) == expected


def test_guessing_codes_locks_the_account(factors, owner):
    client = by_password(owner.user)
    for code in [*"123456", factors[1][0]]:
        client.post(ASKING, {"code": code})
    assert roles(client) == {}


def test_the_key_is_stored_encrypted(factors):
    assert factors[0] not in str(list(Authenticator.objects.values()))


def test_turning_it_off_takes_the_password_again(factors, owner, page):
    client = page(owner)
    assert client.post("/accounts/two-factor/totp/deactivate/").url.startswith("/accounts/confirm/")
    assert roles(by_password(owner.user)) == {}
    client.post("/accounts/confirm/", {"password": PASSWORD})
    client.post("/accounts/two-factor/totp/deactivate/")
    assert roles(by_password(owner.user)) == {"acme": "owner"}
