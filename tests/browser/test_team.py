from playwright.sync_api import expect

from registry.teams.services import create_project, create_team
from registry.teams.tokens import use_token
from tests.people import PASSWORD


def invite(visitor, email, role):
    visitor.press("Invite someone")
    visitor.fill({"Their email address": email})
    visitor.page.get_by_label(f"{role}:").check()
    visitor.look("invite")
    visitor.press("Make the link")
    visitor.press("Copy")
    visitor.sees("Copied")
    visitor.look("secret")
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    visitor.press("Done")
    return link


def test_invite_join_change_role_and_remove(visitor, new_visitor, owner, project, labeller):
    visitor.sign_in(owner)
    visitor.visit("/teams/acme/")
    link = invite(visitor, "grace@acme.example", "Auditor")
    visitor.sees("grace@acme.example")
    visitor.look("team")

    grace = new_visitor()
    grace.visit(link)
    grace.look("join")
    grace.fill({"Your name": "Grace", "Password": PASSWORD})
    grace.press("Join the team")
    grace.sees("Your role is auditor")
    expect(grace.page.get_by_text("Invite someone")).to_have_count(0)

    visitor.page.reload()
    row = visitor.page.get_by_role("listitem").filter(has_text="Grace")
    row.get_by_label("Role of Grace").select_option("maintainer")
    visitor.press("Change role", row)
    visitor.sees("Grace’s role is now maintainer")

    visitor.agrees = False
    visitor.press("Remove", row)
    assert visitor.questions[0].startswith("Remove Grace from Acme?")
    grace.visit("/teams/acme/")
    visitor.agrees = True
    visitor.press("Remove", row)
    visitor.sees("Grace has left the team")
    grace.visit("/teams/acme/", status=404)
    grace.sees("There is no such page")
    grace.look("404")


def test_the_last_owner_is_told_why_they_must_stay(visitor, owner):
    visitor.sign_in(owner)
    visitor.visit("/teams/acme/")
    visitor.press("Remove")
    visitor.sees("A team needs an owner")
    visitor.look("team-empty")


def test_a_token_is_shown_once_and_can_be_revoked(visitor, owner):
    visitor.sign_in(owner)
    visitor.visit("/teams/acme/tokens/")
    visitor.fill({"What it is for": "Release pipeline"})
    visitor.page.get_by_label("It acts as").select_option("auditor")
    visitor.press("Make the token")
    secret = visitor.page.locator("#secret").inner_text()
    assert use_token(secret).membership.role == "auditor"
    visitor.press("Done")
    visitor.sees("Release pipeline")
    assert secret not in visitor.page.content()
    visitor.look("tokens")
    visitor.press("Revoke")
    visitor.sees("No tokens")
    assert use_token(secret) is None


def test_the_switcher_reaches_every_project_by_keyboard(visitor, owner, project):
    create_project(create_team(owner.user, "Search"), "Ranking of help articles in every language that we serve")
    visitor.sign_in(owner)
    visitor.visit("/")
    visitor.look("home")
    keyboard = visitor.page.keyboard
    keyboard.press("Tab")
    expect(visitor.page.get_by_text("Skip to the content")).to_be_focused()
    for key in ("Tab", "Tab", "Enter", "Escape"):
        keyboard.press(key)
    expect(visitor.page.locator(".switcher > div")).to_be_hidden()
    for key in ("Enter", "Tab", "Tab", "Tab", "Tab", "Enter"):
        keyboard.press(key)
    expect(visitor.page.locator(".switcher summary")).to_contain_text("Search / Ranking")
    visitor.page.locator(".switcher summary").click()
    visitor.look("switcher")


def test_a_labeller_is_offered_only_what_they_may_open(visitor, labeller, project):
    visitor.sign_in(labeller)
    visitor.visit(project.url("rubrics"))
    expect(visitor.page.locator(".tabs a")).to_have_text(["Rubrics", "Your queue"])
    visitor.visit(project.url("new-rubric"), status=403)
    visitor.sees("Your role in Acme is labeller")
    visitor.look("403")
