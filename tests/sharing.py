"""Rows that all the tests of a module start from. Each test's own writes are still undone, so none may commit."""

from contextlib import contextmanager
from copy import deepcopy

import pytest
from django.db import transaction

from registry.teams.services import create_project
from tests.database import run_jobs_at_once
from tests.people import start_team


@contextmanager
def kept_for_now(blocker, make):
    """What `make` returns. Its rows last until the block ends."""
    with blocker.unblock():
        outer = transaction.atomic()
        outer._from_testcase = True
        with outer:
            with pytest.MonkeyPatch.context() as patch:
                run_jobs_at_once(patch)
                made = make()
            yield made
            transaction.set_rollback(True)


def built_once(make):
    """Four fixtures, to be named `shared`, `owner`, `project`, and as the tests call `make(owner, project)`."""

    def build():
        project = create_project(owner := start_team("Acme"), "App")
        return owner, project, make(owner, project)

    @pytest.fixture(scope="module")
    def shared(django_db_setup, django_db_blocker):
        with kept_for_now(django_db_blocker, build) as made:
            yield made

    def copy_of(place):
        return pytest.fixture(lambda shared, db: deepcopy(shared[place]))

    return shared, *map(copy_of, range(3))
