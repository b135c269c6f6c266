import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection, transaction
from django.utils import timezone

from calibration.site.celery import app
from registry.errors import Refused
from registry.jobs import worker
from registry.jobs.models import Job
from registry.jobs.services import MOST_LAPSES, cancel_jobs, start_job, sweep
from registry.jobs.worker import work
from registry.teams.models import Project
from registry.teams.services import create_project


@pytest.fixture
def start(owner, project, monkeypatch):
    """Start a job that calls `meanwhile`, and then commits one project as its result."""
    attempts = []

    def started(meanwhile=lambda: None):
        def handler(lease):
            attempts.append(lease)
            name = f"Attempt {len(attempts)}"
            meanwhile()
            with lease.finishing():
                create_project(lease.job.actor, name)

        monkeypatch.setitem(worker._handlers, "test", handler)
        return start_job(owner, "test", 1, project, "Testing").pk

    started.attempts = attempts
    return started


def outcome():
    return Job.objects.get().state, [project.name for project in Project.objects.exclude(name="App")]


def let_time_run_out():
    Job.objects.update(due=timezone.now())
    sweep()


@pytest.mark.parametrize("database", ["db", "transactional_db"])
def test_a_job_is_sent_after_its_commit(request, database):
    request.getfixturevalue(database)
    start = request.getfixturevalue("start")
    with transaction.atomic():
        start()
        assert outcome() == ("waiting", [])
    assert outcome() == ("done", ["Attempt 1"])


def test_a_rollback_sends_nothing(transactional_db, start, sent_jobs):
    with suppress(Refused), transaction.atomic():
        start()
        raise Refused("No.")
    assert (sent_jobs, Job.objects.count()) == ([], 0)


def test_a_message_delivered_many_times_is_worked_once(transactional_db, start, sent_jobs):
    job = start(lambda: time.sleep(0.05))

    def deliver(_):
        work(job)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(deliver, range(4)))
    work(job)
    assert len(start.attempts) == 1
    assert outcome() == ("done", ["Attempt 1"])


def test_a_lost_message_is_sent_again_when_due(start, sent_jobs):
    job = start()
    sweep()
    assert sent_jobs == [job]
    let_time_run_out()
    sweep()
    assert sent_jobs == [job, job]


def test_a_job_outlasts_a_broker_that_is_down(transactional_db, start, monkeypatch):
    def refuse(*arguments):
        raise ConnectionError

    with monkeypatch.context() as patch:
        patch.setattr(app, "send_task", refuse)
        start()
    assert outcome() == ("waiting", [])
    let_time_run_out()
    assert outcome() == ("done", ["Attempt 1"])


def test_a_worker_whose_lease_lapsed_cannot_commit(start):
    start(lambda: len(start.attempts) == 1 and let_time_run_out())
    assert outcome() == ("done", ["Attempt 2"])


def test_a_live_worker_keeps_its_lease(transactional_db, start, settings):
    settings.JOB_LEASE_SECONDS = 0.8
    start(lambda: time.sleep(1) or sweep())
    assert outcome() == ("done", ["Attempt 1"])


def test_a_job_that_always_lapses_fails_in_the_end(start):
    start(let_time_run_out)
    assert outcome() == ("failed", [])
    assert len(start.attempts) == MOST_LAPSES


def test_a_cancelled_job_cannot_commit_and_is_not_sent_again(start):
    start(lambda: cancel_jobs(Job.objects.all()))
    let_time_run_out()
    assert outcome() == ("cancelled", [])
    assert len(start.attempts) == 1


@pytest.mark.parametrize(
    ("error", "shown"), [(Refused("Row 3 holds “\0”."), "Row 3 holds"), (KeyError("secret"), "server's log")]
)
def test_a_failure_shows_only_what_is_meant_for_the_user(start, error, shown):
    def fail():
        raise error

    start(fail)
    assert outcome() == ("failed", [])
    assert shown in Job.objects.get().error
    assert "secret" not in Job.objects.get().error


def test_a_scheduler_that_runs_alone_sends_its_pulse_to_our_broker():
    code = "import calibration.site.serving.pulse, celery; print(celery.current_app.main)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == app.main
