"""A real Chromium on a live server. With SCREENSHOTS naming a folder, `Visitor.look` saves pictures there."""

import shutil

import pytest
from django.db import connections
from playwright.sync_api import sync_playwright

from tests.browser.visitor import WIDE, Visitor

# The headless shell has no browser window to draw, and takes half the processor time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Fewer processes, and no optimising of scripts that run once: a sixth less processor time.
_LEAN = [
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,RenderDocument:level/crashed-frame",
    "--js-flags=--max-optimized-bytecode-size=0",
]


@pytest.fixture(scope="package")
def chromium():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        pytest.skip("The browser tests need Chromium on PATH.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=program, args=_LEAN)
        yield browser
        browser.close()
        # Connections opened beside that loop are out of reach once it ends.
        connections.close_all()


@pytest.fixture
def new_visitor(chromium, live_server, transactional_db, settings):
    """Opens a browser with its own cookies. A console error or a policy violation in any fails the test."""
    settings.PUBLIC_URL = live_server.url
    visitors = []

    def arrive():
        context = chromium.new_context(
            base_url=live_server.url, viewport=WIDE, permissions=["clipboard-read", "clipboard-write"]
        )
        visitors.append(Visitor(context.new_page(), live_server.url))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()
    problems = [problem for visitor in visitors for problem in visitor.problems]
    assert not problems, "\n".join(problems)


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
