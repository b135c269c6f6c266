"""The shared parts, on a page of their own."""

from pathlib import Path

import pytest
from django.http import HttpResponse
from django.template import engines
from django.urls import path
from playwright.sync_api import expect

from calibration.site import urls

FIELDS = {
    "conversation": [
        {"role": "user", "content": "Has my money for order 4417 gone out?"},
        {"role": "assistant", "content": "Yes:\n\n| Paid | On |\n|--:|:-:|\n| **€31** | 28 December |"},
    ],
    "passages": ["Refunds take `5` days. ![chart](/static/chart.png)", "<script>alert(1)</script> \0 " + "x" * 200],
    "expected": "We paid €31 back on 28 December.",
}


def parts(request):
    if request.method == "POST":
        return HttpResponse("Saved by htmx")
    template = engines["django"].from_string(Path(__file__).with_name("parts.html").read_text())
    return HttpResponse(template.render({"fields": FIELDS}, request))


urlpatterns = [path("parts/", parts), *urls.urlpatterns]
pytestmark = pytest.mark.urls(__name__)


@pytest.fixture
def reader(visitor, owner):
    visitor.sign_in(owner)
    visitor.visit("/parts/")
    return visitor


def test_an_items_text_shows_with_its_source_a_click_away(reader):
    expect(reader.page.locator(".turns td strong")).to_have_text("€31")
    reader.page.get_by_text("Source", exact=True).first.click()
    reader.sees("**€31**")
    reader.sees("<script>alert(1)</script>")
    assert reader.questions == []
    reader.look("parts")


def test_shortcuts_act_unless_the_user_is_typing_and_htmx_may_post(reader):
    reader.page.keyboard.type("np")
    expect(reader.page.locator("#note")).to_have_value("p")
    reader.page.locator("#note").blur()
    expect(reader.page.locator("#outcome")).to_be_empty()
    reader.page.keyboard.press("p")
    reader.sees("Saved by htmx")
