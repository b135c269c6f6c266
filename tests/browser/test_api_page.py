from playwright.sync_api import expect


def test_the_api_page_loads_and_tries_a_request(visitor, owner):
    visitor.sign_in(owner)
    visitor.visit("/api/")
    operation = visitor.page.locator(".opblock-get", has=visitor.page.locator('[data-path="/api/v1/teams/"]'))
    operation.locator(".opblock-summary-control").click()
    visitor.press("Try it out", operation)
    visitor.press("Execute", operation)
    expect(operation.locator(".live-responses-table")).to_contain_text('"slug": "acme"')
    visitor.look("api")
