"""What the environment must give, the probes and the logs."""

import json
import logging
from base64 import b64encode
from socketserver import StreamRequestHandler, TCPServer
from threading import Thread

import pytest
from django.db import OperationalError, connection

from calibration.site.cli import main
from calibration.site.serving.logs import Json
from registry.teams.joining import sign_in_link
from tests.operating.places import refusal, succeed
from tests.server import installation
from tests.signin.ways import by_password, roles, turn_on_two_factor

OIDC = {f"JUDGE_REGISTRY_OIDC_{name}": "given" for name in ("CLIENT_ID", "CLIENT_SECRET")}


@pytest.mark.parametrize("command", ["web", "worker", "scheduler"])
def test_a_separate_process_names_all_that_it_lacks(command):
    with installation(DATABASE_URL="") as place:
        said = refusal(place, command)
        assert list(place.home.iterdir()) == []
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "PUBLIC_URL", "SESSION_KEY", "ENCRYPTION_KEY", "SIGNING_KEY"):
        assert name in said


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({"CELERY_BROKER_URL": "redis://broker.example"}, "Set JUDGE_REGISTRY_SESSION_KEY"),
        ({"JUDGE_REGISTRY_SIGNING_KEY": "short"}, "under 32 characters"),
        ({"JUDGE_REGISTRY_LOG_FORMAT": "xml"}, "plain, json"),
        (OIDC, "Set JUDGE_REGISTRY_OIDC_ISSUER"),
        (OIDC | {"JUDGE_REGISTRY_OIDC_ISSUER": "http://id.example"}, "must start with https"),
    ],
)
def test_a_wrong_setting_is_named(variables, said):
    with installation(DATABASE_URL="", **variables) as place:
        assert said in refusal(place, "migrate")


def test_the_deployment_checks_pass_behind_https():
    with installation(DATABASE_URL="", JUDGE_REGISTRY_PUBLIC_URL="https://judges.example") as place:
        assert "no issues" in succeed(place, "check", "--deploy", "--fail-level", "WARNING")


def test_readiness_follows_the_database_and_liveness_does_not(db, client):
    def lost(*arguments):
        raise OperationalError

    assert client.get("/readyz", headers={"Host": "pod.example"}).json() == {"status": "ok", "database": "ok"}
    with connection.execute_wrapper(lost):
        assert (client.get("/readyz").status_code, client.get("/livez").status_code) == (503, 200)


def test_a_request_is_one_line_of_json_without_its_secret(owner, page, caplog):
    link = sign_in_link(owner.user)
    caplog.handler.setFormatter(Json())
    with caplog.at_level(logging.INFO):
        reply = page(owner).get(f"{link}?also=secret", headers={"X-Request-ID": "from-the-proxy"})
    line = json.loads(caplog.text)
    assert (line["path"], line["status"], line["user"]) == ("/enter/…/", 200, owner.user_id)
    assert line["request_id"] == reply["X-Request-ID"] == "from-the-proxy"
    assert link.split("/")[-2] not in caplog.text


def test_the_operator_lets_in_someone_who_lost_their_phone(owner, monkeypatch):
    # Django is set up already, and a second time would replace pytest's logging.
    monkeypatch.setattr("django.setup", lambda: None)
    turn_on_two_factor(owner.user)
    assert (main(["link", owner.user.email]), roles(by_password(owner.user))) == (0, {})
    main(["link", owner.user.email, "--reset-two-factor"])
    assert roles(by_password(owner.user)) == {"acme": "owner"}


def test_mail_goes_to_the_server_that_the_url_names_with_its_password():
    heard = []

    class MailServer(StreamRequestHandler):
        def handle(self):
            replies = {b"ehlo": b"250-Hello\r\n250 AUTH PLAIN", b"auth": b"235 In", b"data": b"354 Go on"}
            self.wfile.write(b"220 Ready\r\n")
            for line in self.rfile:
                heard.append(line)
                self.wfile.write(replies.get(line[:4].lower(), b"250 Done") + b"\r\n")
                if line.lower() == b"data\r\n":
                    heard.extend(iter(self.rfile.readline, b".\r\n"))
                    self.wfile.write(b"250 Taken\r\n")

    with TCPServer(("127.0.0.1", 0), MailServer) as server:
        Thread(target=server.handle_request, daemon=True).start()
        with installation(
            DATABASE_URL="", EMAIL_URL=f"smtp://ann:p%40ss@127.0.0.1:{server.server_address[1]}"
        ) as place:
            succeed(place, "sendtestemail", "bob@example.com")
    assert b"AUTH PLAIN " + b64encode(b"\0ann\0p@ss") + b"\r\n" in heard
    assert b"To: bob@example.com\r\n" in heard
