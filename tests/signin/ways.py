"""The ways in, as a browser takes them."""

import base64
import re
import time
from contextlib import contextmanager

import requests
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client
from environ import Env

from registry.signin.provider import providers
from tests.people import PASSWORD
from tests.signin.mock_provider import MockProvider


@contextmanager
def configured_provider(settings, monkeypatch):
    with MockProvider() as provider:
        for name, value in provider.variables.items():
            monkeypatch.setenv(name, value)
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": providers(Env())}}
        yield provider


def callback_for(client, query=""):
    at_provider = client.get(f"/accounts/sso/start/{query}").url
    return requests.get(at_provider, allow_redirects=False, timeout=10).headers["Location"]


def by_provider(query=""):
    client = Client()
    client.last = client.get(callback_for(client, query))
    return client


def by_password(user, password=PASSWORD):
    client = Client()
    client.last = client.post("/accounts/login/", {"login": user.email, "password": password})
    return client


def roles(client):
    return {team["slug"]: team["role"] for team in client.get("/api/v1/teams/").json().get("results", [])}


def code_for(key, ahead=0):
    app = TOTP(base64.b32decode(key), 6, SHA1(), 30, enforce_key_length=False)
    return app.generate(time.time() + ahead).decode()


def turn_on_two_factor(user):
    """The app's key, and the recovery codes."""
    client = by_password(user)
    client.post("/accounts/confirm/", {"password": PASSWORD})
    key = re.search(r'id="key">(\w+)', client.get("/accounts/two-factor/totp/activate/").text)[1]
    client.post("/accounts/two-factor/totp/activate/", {"code": code_for(key)})
    return key, client.get("/accounts/two-factor/recovery-codes/download/").text.split()
