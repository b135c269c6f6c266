"""One team with a member in each role, an outsider, and clients that act as them."""

import gc
import os
from pathlib import Path

import pytest
from django.core.management import call_command
from django.test import Client, TransactionTestCase
from xdist.scheduler import LoadFileScheduling

from bench.server import bench_server
from calibration.site.celery import app
from registry.teams.roles import Role
from registry.teams.services import create_project
from tests.database import run_jobs_at_once, way_to_empty
from tests.people import add_member, api_client, start_team

_BROWSER = ("tests/browser/",)
_BOTH_SDKS = ("tests/judging/", "tests/probes/test_probes", "tests/runs/test_judge_pages", "tests/runs/test_running")
_ONE_SERVER = ("tests/runs/test_workers", "tests/queue/test_at_once")
_TOGETHER = (_BROWSER, _BOTH_SDKS, _ONE_SERVER)
# The long ones go first, so that the processes end together, and those that mostly wait go at different times.
_FIRST = (
    _BROWSER,
    "tests/site/test_serve",
    "tests/access/",
    _BOTH_SDKS,
    "tests/site/",
    _ONE_SERVER,
    "tests/operating/",
)


def pytest_xdist_auto_num_workers():
    # Many tests wait for a server or a browser.
    return os.cpu_count() + 1


class _ByWhatIsLoaded(LoadFileScheduling):
    """A file at a time, but for the tests that share something that takes seconds to load."""

    def _split_scope(self, nodeid):
        return next((files[0] for files in _TOGETHER if nodeid.startswith(files)), super()._split_scope(nodeid))


def pytest_xdist_make_scheduler(config, log):
    return _ByWhatIsLoaded(config, log)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(files) for files in _FIRST])


def pytest_collection_finish():
    # Otherwise every full collection walks all that the tests import.
    gc.freeze()
    # From here on most objects die young, and are quickest to collect while the processor's cache holds them.
    gc.set_threshold(5000)


def pytest_sessionfinish():
    # And here, all that they loaded since.
    gc.freeze()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        call_command("migrate", fake=True, verbosity=0)
        empty = way_to_empty()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", empty)
        yield


@pytest.fixture(autouse=True)
def _jobs_run_at_once(monkeypatch):
    run_jobs_at_once(monkeypatch)


@pytest.fixture
def sent_jobs(_jobs_run_at_once, monkeypatch):
    """Hold jobs back. This lists the ids that were sent; `registry.jobs.worker.work(id)` delivers one."""
    sent = []
    monkeypatch.setattr(app, "send_task", lambda name, arguments: sent.extend(arguments))
    return sent


@pytest.fixture
def owner(db):
    return start_team("Acme")


@pytest.fixture
def maintainer(owner):
    return add_member(owner, Role.MAINTAINER)


@pytest.fixture
def reviewer(owner):
    return add_member(owner, Role.REVIEWER)


@pytest.fixture
def labeller(owner):
    return add_member(owner, Role.LABELLER)


@pytest.fixture
def auditor(owner):
    return add_member(owner, Role.AUDITOR)


@pytest.fixture
def outsider(db):
    return start_team("Rival")


@pytest.fixture
def project(owner):
    return create_project(owner, "App")


@pytest.fixture
def page(db):
    def signed_in(member):
        client = Client()
        client.force_login(member.user)
        return client

    return signed_in


@pytest.fixture
def api(db):
    return api_client


@pytest.fixture
def reference_data():
    if not os.environ.get("REFERENCE_DATA"):
        pytest.skip("REFERENCE_DATA doesn't name the folder of public calibration data")
    return Path(os.environ["REFERENCE_DATA"])


@pytest.fixture(scope="session")
def real_server():
    """With its Celery worker. The tests that share it keep to teams of their own."""
    with bench_server(JUDGE_REGISTRY_LEASE_SECONDS="2", JUDGE_REGISTRY_JOB_SLOTS="2") as bench:
        yield bench
