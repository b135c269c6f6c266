"""What the tests do to the database that the product never does."""

import sqlite3
from contextlib import contextmanager

from django.core.cache import cache
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.transaction import Atomic
from django.test import TransactionTestCase

from calibration.site.celery import app
from registry.history.triggers import install_triggers
from registry.jobs.worker import work


@contextmanager
def without_triggers():
    """Act as someone who owns the database, and so can drop its triggers."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            connection.check_constraints()
            cursor.execute("DROP FUNCTION IF EXISTS keep_evidence CASCADE")
        else:
            for (name,) in cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
                cursor.execute(f'DROP TRIGGER "{name}"')
    try:
        yield
    finally:
        install_triggers()


def way_to_empty():
    """A function that undoes a test that committed. Call this while the database is still empty."""
    flush = TransactionTestCase._fixture_teardown

    def flush_past_the_triggers(test):
        with without_triggers():
            flush(test)
        cache.clear()

    def restore(test):
        connection.ensure_connection()
        empty.backup(connection.connection)

    if connection.vendor != "sqlite":
        return flush_past_the_triggers
    empty = sqlite3.connect(":memory:")
    connection.ensure_connection()
    connection.connection.backup(empty)
    return restore


def run_jobs_at_once(monkeypatch):
    _run_commit_hooks_inside_tests(monkeypatch)
    monkeypatch.setattr(app, "send_task", lambda name, arguments: work(*arguments))


def _run_commit_hooks_inside_tests(monkeypatch):
    """An ordinary test never commits, so the end of the product's own outermost transaction stands for that."""

    def then_run_hooks(method):
        def wrapped(*arguments, **options):
            result = method(*arguments, **options)
            blocks = connection.atomic_blocks
            if blocks and blocks[-1]._from_testcase and not connection.needs_rollback:
                hooks, connection.run_on_commit = connection.run_on_commit, []
                for _, hook, _ in hooks:
                    hook()
            return result

        return wrapped

    monkeypatch.setattr(Atomic, "__exit__", then_run_hooks(Atomic.__exit__))
    monkeypatch.setattr(BaseDatabaseWrapper, "on_commit", then_run_hooks(BaseDatabaseWrapper.on_commit))
