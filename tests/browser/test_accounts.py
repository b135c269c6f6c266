import re
from importlib import reload

import pytest
from django.urls import clear_url_caches
from playwright.sync_api import expect

import calibration.site.urls
import registry.teams.urls
from registry.teams.joining import sign_in_link
from registry.teams.models import User
from tests.people import PASSWORD

NEW_PASSWORD = "quite another password"


@pytest.fixture
def with_mail(settings):
    def can_send_mail(value):
        settings.CAN_SEND_MAIL = value
        reload(registry.teams.urls)
        reload(calibration.site.urls)
        clear_url_caches()

    can_send_mail(True)
    yield
    can_send_mail(False)


def sign_in(visitor, email, password):
    visitor.fill({"Email": email, "Password": password})
    visitor.press("Sign in")


def test_the_first_user_sets_up_and_the_link_is_spent(visitor):
    link = sign_in_link(None)
    visitor.visit(link)
    visitor.fill(
        {
            "Your name": "Ada Byron",
            "Your email address": "Ada@Support.example",
            "Password": "short",
            "Your team's name": "Support",
            "A first project": "Assistant",
        }
    )
    visitor.press("Create my account")
    visitor.sees("This password is too short")
    visitor.look("first-user")
    visitor.fill({"Password": PASSWORD})
    visitor.press("Create my account")
    expect(visitor.page.locator(".switcher summary")).to_have_text("Support / Assistant")
    assert User.objects.get(is_superuser=True).email == "ada@support.example"
    visitor.visit(link, status=404)
    visitor.sees("This link no longer works")
    visitor.look("spent-link")


def test_sign_in_change_the_password_and_sign_out(visitor, owner):
    visitor.visit("/teams/acme/tokens/")
    visitor.sees("judge-registry link")
    sign_in(visitor, owner.user.email, "not the password")
    visitor.sees("not correct")
    visitor.look("sign-in")
    sign_in(visitor, owner.user.email, PASSWORD)
    visitor.sees("API tokens")

    visitor.page.locator(".account summary").click()
    visitor.look("account-menu")
    visitor.press("Password")
    visitor.look("password")
    visitor.fill({"Current password": PASSWORD, "New password": NEW_PASSWORD, "New password (again)": NEW_PASSWORD})
    visitor.press("Change it")
    visitor.sees("Password successfully changed")

    visitor.page.locator(".account summary").click()
    visitor.press("Sign out")
    sign_in(visitor, owner.user.email, NEW_PASSWORD)
    visitor.sees("Your teams")


def test_the_operators_link_sets_a_password(visitor, owner):
    visitor.visit(sign_in_link(owner.user))
    visitor.fill({"Password": NEW_PASSWORD})
    visitor.press("Save it and sign in")
    visitor.sees("Your teams")
    assert User.objects.get(pk=owner.user_id).check_password(NEW_PASSWORD)


def test_with_mail_a_forgotten_password_is_reset(visitor, owner, with_mail, mailoutbox):
    visitor.visit("/")
    expect(visitor.page.locator("main")).not_to_contain_text("judge-registry link")
    visitor.press("Forgot your password?")
    visitor.fill({"Email": owner.user.email})
    visitor.press("Send me a link")
    visitor.sees("Check your mail")
    link = re.search(r"http\S+/reset/key/\S+", mailoutbox[0].body)[0]
    visitor.visit(link)
    visitor.fill({"New password": NEW_PASSWORD, "New password (again)": NEW_PASSWORD})
    visitor.press("Save it")
    visitor.sees("Your password is changed")
    assert User.objects.get(pk=owner.user_id).check_password(NEW_PASSWORD)
    visitor.visit(link)
    visitor.sees("This link has been used")


def test_a_reset_does_not_tell_who_has_an_account(client, owner, with_mail, mailoutbox):
    known, unknown = (client.post("/accounts/reset/", {"email": each}) for each in (owner.user.email, "no@one.example"))
    assert known.url == unknown.url
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [
        ([owner.user.email], "Choose a new password for Judge Registry")
    ]
