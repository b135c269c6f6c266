from contextlib import contextmanager
from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import patch

from django.utils import timezone

from tests.making import api_path, import_rows, make_judge, make_record, make_rubric, make_set, rows_of

GATE = "/api/v1/gate/acme/app/grader/"
FLAWLESS = (15, "pass", "pass"), (15, "fail", "fail")


def measured(owner, project, *groups, preset="release-gate", split="development", **columns):
    """An external judge with one record."""
    rubric = make_rubric(owner, project)
    target, version = make_set(owner, rubric), make_judge(owner, rubric)
    import_rows(owner, target, rows_of(*groups or FLAWLESS, **columns), split=split)
    record = make_record(owner, version, target, split, preset)
    path = api_path(project, "judges", "grader")
    return SimpleNamespace(rubric=rubric, set=target, version=version, record=record, path=path)


def measure_again(owner, made, name, *groups, split="development"):
    """The same version, on a new set."""
    target = make_set(owner, made.rubric, name)
    import_rows(owner, target, rows_of(*groups, start=1000 * made.rubric.sets.count()), split=split)
    return make_record(owner, made.version, target, split)


def decide(client, made, kind="approve", calibration=1, **more):
    return client.post(made.path + "decisions/", {"kind": kind, "calibration": calibration, **more})


def in_days(days):
    return (timezone.now() + timedelta(days=days)).date().isoformat()


@contextmanager
def days_later(days):
    with patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(days=days)):
        yield
