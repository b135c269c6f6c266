"""What the pages offer to someone who has typed nothing yet."""

from playwright.sync_api import expect

from calibration.site.guidance import upload_url
from tests.browser.test_import import as_csv, upload


def test_plain_headers_name_nobody_and_a_second_file_does_not_clash(visitor, maintainer, project):
    visitor.sign_in(maintainer)
    for name in ("tone", "facts"):
        rows = [
            {"answer": f"{name} {n}", "label": word, "verdict": word} for n, word in enumerate(["pass", "fail"] * 3)
        ]
        visitor.visit(upload_url(project))
        upload(visitor, as_csv(rows), f"{name}.csv")
        expect(visitor.page.get_by_label("Whose label is")).to_have_value("Rater")
        visitor.press("Preview")
        visitor.press("Import and measure")
        visitor.sees(f"Judge of {name}, version 1")


def test_reloading_a_secret_makes_no_second_one(visitor, owner):
    visitor.sign_in(owner)
    visitor.visit(f"{owner.team.get_absolute_url()}invite/")
    visitor.fill({"Their email address": "new@acme.example"})
    visitor.press("Make the link")
    visitor.sees("shown only this once")
    assert visitor.page.reload().request.method == "GET"
    visitor.sees("new@acme.example")
