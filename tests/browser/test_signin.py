from registry.teams.joining import invite
from tests.people import PASSWORD
from tests.signin.ways import code_for, configured_provider


def test_an_invitation_is_taken_up_by_single_sign_on(visitor, owner, settings, monkeypatch):
    with configured_provider(settings, monkeypatch) as provider:
        provider.signs_in("nia@example.com")
        visitor.visit("/accounts/login/")
        visitor.look("sso-sign-in")
        visitor.visit(invite(owner, "nia@example.com", "maintainer")[1])
        visitor.look("sso-join")
        visitor.press("Continue with Acme ID")
        visitor.page.wait_for_url("**/teams/acme/")
        visitor.sees("Nia")


def test_two_factor_is_turned_on_and_asked_for(visitor, new_visitor, owner):
    visitor.sign_in(owner)
    visitor.visit("/accounts/two-factor/")
    visitor.press("Turn it on")
    visitor.fill({"Password": PASSWORD})
    visitor.press("Confirm")
    visitor.sees("Scan the picture")
    visitor.look("two-factor-activate")
    visitor.fill({"Authenticator code": code_for(visitor.page.inner_text("#key"))})
    visitor.press("Turn it on")
    visitor.sees("10 of 10 are unused")
    visitor.look("two-factor-codes")
    recovery = visitor.page.inner_text("#codes").split()[0]

    later = new_visitor()
    later.visit("/accounts/two-factor/")
    later.fill({"Email": owner.user.email, "Password": PASSWORD})
    later.press("Sign in")
    later.sees("Enter your code")
    later.look("two-factor-ask")
    later.fill({"Code": recovery})
    later.press("Sign in")
    later.sees("9 recovery codes left")
    later.look("two-factor-on")
