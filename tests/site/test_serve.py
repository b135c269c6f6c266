"""The real server, and the commands beside it."""

import json
import os
import re
import signal
import socket
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

from tests.people import PASSWORD
from tests.server import eventually, installation, running_server

WITH_JOBS = {"DJANGO_SETTINGS_MODULE": "tests.site.job_settings"}
START_TEAM = "from tests.people import start_team; start_team('Acme')"


def connect(server):
    return closing(HTTPConnection(urlsplit(server.url).netloc, timeout=30))


def fetch(server, address, body=None, headers=None):
    with connect(server) as web:
        web.request("POST" if body else "GET", urlsplit(address).path, body, headers or {})
        reply = web.getresponse()
        reply.text = reply.read().decode()
        return reply


def submit(server, address, **fields):
    token = re.search(r"csrftoken=(\w+)", fetch(server, address).headers["Set-Cookie"])[1]
    headers = {
        "Cookie": f"csrftoken={token}",
        "Origin": server.url,
        "Content-Type": "application/x-www-form-urlencoded",
    }
    return fetch(server, address, urlencode({**fields, "csrfmiddlewaretoken": token}), headers)


def start_jobs(place, *targets, first=""):
    place.python(
        f"{first}\n"
        "from registry.jobs.services import start_job; from registry.teams.models import Membership\n"
        "owner = Membership.objects.first(); project, _ = owner.team.projects.get_or_create(name='App', slug='app')\n"
        f"for target in {targets}: start_job(owner, 'waiting', target, project, 'Waiting')"
    )


def all_ended(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


@pytest.fixture(scope="module")
def server():
    """A server whose first account was made by its printed link."""
    with running_server(**WITH_JOBS, JUDGE_REGISTRY_LEASE_SECONDS="2") as server:
        server.first_output = server.output
        account = {"name": "Nia", "email": "nia@example.com", "password": PASSWORD, "team": "Acme", "project": "App"}
        assert submit(server, server.link, **account).headers["Location"] == "/teams/acme/projects/app/"
        yield server


def test_it_starts_quietly_and_keeps_its_files_private(server):
    assert len(server.first_output.splitlines()) == 7
    assert fetch(server, server.link).status == 404
    assert [path.name for path in server.installation.home.iterdir() if path.stat().st_mode & 0o077] == []


def test_it_keeps_a_connection_alive_and_refuses_other_hosts(server):
    with connect(server) as web:
        for _ in range(2):
            web.request("GET", "/healthz")
            reply = web.getresponse()
            assert (reply.read(), reply.will_close) == (b"ok\n", False)
    assert fetch(server, "/healthz", headers={"Host": "other.example"}).status == 400


def test_a_printed_token_opens_the_api(server):
    token = server.installation.command("token", "--user", "Nia@example.com", "--team", "acme").stdout.strip()
    reply = fetch(server, "/api/v1/teams/acme/projects/", headers={"Authorization": f"Bearer {token}"})
    assert json.loads(reply.text)["results"][0]["slug"] == "app"


def test_a_printed_link_leads_to_this_port_and_works_once(server):
    link = server.installation.command("link", "nia@example.com").stdout.strip()
    assert link.startswith(server.url + "/")
    assert submit(server, link, password="quite another password").status == 302
    assert fetch(server, link).status == 404


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("link nobody@example.com", "No user has the address"),
        ("token --user nia@example.com --team other", "Their teams: acme"),
        ("token --user nia@example.com --team acme --days 0", "A token lasts"),
        ("serve --port 0", "Another server is using"),
    ],
)
def test_a_command_says_why_it_refuses(server, arguments, said):
    done = server.installation.command(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_a_long_job_holds_up_no_other_and_killed_children_come_back(server):
    home = server.installation.home
    (home / "go-2").touch()
    start_jobs(server.installation, 1, 2)
    eventually(lambda: (home / "started-1").exists() and (home / "done-2").exists())
    assert not (home / "done-1").exists()

    killed, family = server.children, server.descendants
    assert set(killed) == {"web", "worker"}
    for pid in killed.values():
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: all_ended(family))
    (home / "go-1").touch()
    assert eventually((home / "done-1").exists)
    assert fetch(server, "/healthz").status == 200


def test_every_way_of_stopping_leaves_no_process_and_loses_no_job():
    with installation(**WITH_JOBS, JUDGE_REGISTRY_LEASE_SECONDS="600") as place:
        started = place.home / "started-1"
        for stop, status in [(signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL), (signal.SIGTERM, 0)]:
            with place.serve() as server:
                if stop == signal.SIGINT:
                    start_jobs(place, 1, first=START_TEAM)
                else:
                    assert server.links == {}
                eventually(started.exists)
                started.unlink()
                family = server.descendants
                server.process.send_signal(stop)
                assert server.process.wait(15) == status
                eventually(lambda family=family: all_ended(family), 5)
                assert "Traceback" not in server.output


def test_a_busy_port_is_named():
    with installation() as place, socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = place.command("serve", "--port", str(port))
    assert done.returncode == 2
    assert f"Port {port} is in use" in done.stderr


def test_verify_and_the_demo_on_a_real_installation():
    with installation() as place:
        assert "holds no data yet" in place.command("verify").stderr
        place.python(f"from calibration.site.database import upgrade; upgrade(); {START_TEAM}")
        demo = place.command("serve", "--demo", "--port", "0")
        assert (demo.returncode, "holds real data" in demo.stderr) == (2, True)
        whole = place.command("verify")
        assert (whole.returncode, whole.stdout[:11]) == (0, "acme: whole")
        place.python(
            "from registry.history.models import Event; from tests.database import without_triggers\n"
            "with without_triggers(): Event.objects.update(kind='forged')"
        )
        broken = place.command("verify")
        assert (broken.returncode, broken.stdout) == (1, "acme: broken at entry 1: it was changed\n")
