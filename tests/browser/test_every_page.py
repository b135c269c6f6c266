"""Each kind of page that the demo's links lead to, for each role: it fits the screen, and axe-core finds no fault."""

import pytest

from tests.browser.visitor import WIDE, Visitor
from tests.crawling import pages_from
from tests.server import running_server

pytestmark = [pytest.mark.slow, pytest.mark.sqlite]

PROJECT = "/teams/support/projects/assistant/"


def test_every_page_of_the_demo_fits_and_is_accessible(chromium):
    looked_at, problems = set(), []
    with running_server("--demo") as server:
        for link in server.links.values():
            with chromium.new_context(base_url=server.url, viewport=WIDE) as context:
                visitor = Visitor(context.new_page(), server.url)
                visitor.visit(link)
                landing = visitor.page.url.removeprefix(server.url)

                def fetch(address, context=context):
                    reply = context.request.get(address)
                    return reply.text() if reply.ok and "html" in reply.headers["content-type"] else None

                for name, address in pages_from(fetch, landing, f"{PROJECT}judges/refund-status/").items():
                    if name not in looked_at:
                        looked_at.add(name)
                        visitor.visit(address)
                        visitor.look("demo-" + name.replace(":", "-"), audited=True)
                problems += visitor.problems
    assert len(looked_at) > 70
    assert not problems, "\n".join(problems)
