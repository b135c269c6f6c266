import pytest
from django.test import Client
from django.utils import timezone

from registry.signin.services import forget_identities
from registry.teams.joining import invite, sign_in_link
from registry.teams.models import Invitation, User
from tests.people import PASSWORD
from tests.signin.ways import by_password, by_provider, callback_for, roles


def test_a_member_signs_in_and_their_password_and_its_sessions_end(provider, owner):
    earlier = by_password(owner.user)
    provider.signs_in(owner.user.email.upper())
    client = by_provider("?next=/teams/acme/")
    assert (client.last.url, roles(client)) == ("/teams/acme/", {"acme": "owner"})
    assert "password no longer works" in client.get("/teams/acme/").text
    assert roles(earlier) == roles(by_password(owner.user)) == {}
    assert roles(by_provider()) == roles(client) == {"acme": "owner"}


def test_an_invited_newcomer_joins_each_team_on_record(provider, owner, outsider):
    _, link = invite(owner, "nia@example.com", "labeller")
    invite(outsider, "nia@example.com", "auditor")
    provider.signs_in("nia@example.com")
    assert roles(by_provider()) == {"acme": "labeller", "rival": "auditor"}
    assert owner.team.events.latest("number").entry["actor"]["name"] == "Nia"
    assert Client().get(link).status_code == 404


def test_a_stranger_or_an_expired_invitation_gets_no_account(provider, owner):
    invite(owner, "late@example.com", "labeller")
    Invitation.objects.update(expires=timezone.now())
    for email in ("stranger@example.com", "late@example.com"):
        provider.signs_in(email)
        assert "has no account and no invitation" in by_provider().last.text
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("claims", "domains", "admitted"),
    [
        ({"email_verified": "true"}, [], True),
        ({"email_verified": False}, [], False),
        ({"email_verified": "false"}, [], False),
        ({"email_verified": None}, [], False),
        ({"email_verified": None}, ["other.example"], False),
        ({"email_verified": None}, ["acme.example"], True),
        ({"email_verified": False}, ["acme.example"], False),
    ],
)
def test_the_address_must_be_verified(provider, owner, settings, claims, domains, admitted):
    settings.OIDC_TRUSTED_DOMAINS = domains
    provider.signs_in(owner.user.email, **claims)
    assert bool(roles(by_provider())) == admitted


def test_the_subject_counts_once_it_is_known(provider, owner):
    provider.signs_in(owner.user.email, sub="first")
    by_provider()
    provider.signs_in("renamed@acme.example", sub="first")
    assert roles(by_provider()) == {"acme": "owner"}
    provider.signs_in(owner.user.email, sub="successor")
    assert "belongs to another identity" in by_provider().last.text
    forget_identities(owner.user)
    assert roles(by_provider()) == {"acme": "owner"}


def test_a_closed_account_stays_closed(provider, owner):
    provider.signs_in(owner.user.email)
    by_provider()
    User.objects.update(is_active=False)
    assert by_provider().last.url == "/accounts/inactive/"


@pytest.mark.parametrize("wrong", [{"aud": "another"}, {"iss": "another"}, {"exp": 1}, {"sub": "another"}])
def test_a_wrong_token_signs_nobody_in(provider, owner, wrong, caplog):
    provider.signs_in(owner.user.email)
    provider.token_changes = wrong
    client = by_provider()
    assert (client.last.status_code, roles(client)) == (403, {})
    assert "Single sign-on failed" in caplog.text


def test_a_callback_works_once_in_the_browser_that_began_and_stays_on_this_site(provider, owner, client):
    provider.signs_in(owner.user.email)
    callback = callback_for(client, "?next=https://elsewhere.example/")
    assert Client().get(callback).status_code == 403
    assert client.get(callback).url == "/"
    assert client.get(callback).status_code == 403


def test_a_refusal_a_missing_address_and_an_outage_are_explained(provider, client):
    provider.signs_in(None)
    assert "gave no email address" in by_provider().last.text
    provider.error = "access_denied"
    assert "did not sign you in" in by_provider().last.text
    provider.__exit__()
    assert "sign-on failed" in client.get("/accounts/sso/start/").text


def test_where_it_is_required_only_the_operator_has_another_way(provider, owner, maintainer, settings, client):
    settings.OIDC_REQUIRED = True
    User.objects.filter(pk=owner.user_id).update(is_superuser=True)
    assert roles(by_password(owner.user)) == {"acme": "owner"}
    assert roles(by_password(maintainer.user)) == {}
    client.post(sign_in_link(maintainer.user), {"password": PASSWORD})
    client.post(invite(owner, "nia@example.com", "labeller")[1], {"name": "Nia", "password": PASSWORD})
    assert roles(client) == {}
    provider.signs_in("nia@example.com")
    assert roles(by_provider()) == {"acme": "labeller"}
