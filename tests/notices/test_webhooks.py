import hmac
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import orjson
import pytest

from registry.jobs.services import sweep
from registry.notices.models import Webhook
from registry.notices.services import tell_owners
from tests.decisions.making import days_later

PATH = "/api/v1/teams/acme/webhooks/"


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.append((self.headers["X-Signature"], self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.statuses.pop(0))
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.statuses = [], [503, 204]
        server.url = f"http://127.0.0.1:{server.server_port}/hooks/secret-path"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_notice_is_signed_and_sent_again_until_it_arrives(owner, project, api, receiver):
    assert api(owner).post(PATH, {"url": receiver.url}).status_code == 400
    owner.user.is_superuser = True
    owner.user.save()
    client = api(owner)
    secret = client.post(PATH, {"url": receiver.url}).json()["secret"]
    tell_owners(project, "standing.lost", "It is stale.", "/there/")
    for days in (1, 2):
        with days_later(days):
            sweep()

    (_, first), (signature, body) = receiver.received
    moment, digest = (part.partition("=")[2] for part in signature.split(","))
    assert digest == hmac.digest(secret.encode(), moment.encode() + b"." + body, "sha256").hex()
    assert first == body and orjson.loads(body)["text"] == "It is stale."
    listed = client.get(PATH).text
    assert "Delivered" in listed and secret not in listed and "secret-path" not in listed

    Webhook.objects.update(allow_private=False)
    tell_owners(project, "standing.lost", "Again.", "/there/")
    assert len(receiver.received) == 2 and "private network" in client.get(PATH).text
