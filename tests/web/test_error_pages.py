import pytest
from django.template.loader import render_to_string


@pytest.mark.parametrize(("status", "words"), [(400, "can’t be read"), (429, "Too many"), (500, "went wrong")])
def test_error_pages_need_no_request_and_no_database(status, words):
    assert words in render_to_string(f"{status}.html")


def test_a_form_without_its_token_says_what_to_do(page, owner):
    client = page(owner)
    client.handler.enforce_csrf_checks = True
    reply = client.post("/teams/acme/new-project/", {"name": "App"})
    assert reply.status_code == 403
    assert "reload the page" in reply.text
