from playwright.sync_api import expect

from registry.history.chain import head_of
from registry.teams.services import create_project


def test_filter_the_history_page_through_it_and_read_an_entry(visitor, owner, maintainer, auditor, project):
    for number in range(1, 53):
        create_project(maintainer, f"Trial {number}")
    page = visitor.page
    visitor.sign_in(auditor)
    visitor.visit(project.url("project-history"))
    expect(page.locator(".entry > summary")).to_have_text(["Acme Owner created the project App."])
    visitor.sees(head_of(owner.team)[1])

    visitor.press("The whole team’s history")
    page.get_by_label("By").select_option(label="Acme Maintainer")
    visitor.sees("1–50 of 53")
    visitor.press("Next")
    visitor.sees("51–53 of 53")
    page.get_by_text("Acme Maintainer joined as maintainer.").click()
    visitor.sees(owner.team.events.get(kind="member.joined", actor=maintainer.user).hash)
    visitor.look("history")

    page.get_by_label("About").select_option("token")
    visitor.sees("No entry matches")
    visitor.press("Show everything")
    visitor.sees("1–50 of 58")
