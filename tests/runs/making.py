"""A judge that runs here, against the mock model."""

from contextlib import contextmanager
from types import SimpleNamespace

from registry.connections.services import create_connection
from tests.making import api_path, import_rows, make_judge, make_rubric, make_set, rows_of

KEY = "sk-test-9f8e7d6c5b4a39281706"
MODEL = "gpt-4o-mini"


@contextmanager
def as_operator(member):
    member.user.is_superuser = True
    yield member
    member.user.is_superuser = False


def connect(owner, mock, provider="openai", name="Mock", **limits):
    with as_operator(owner):
        return create_connection(owner, name, provider, KEY, url=mock.url(provider), **limits)


def labelled_rows(passes, fails):
    """The answer of a row that people failed starts with "Bad"."""
    rows = rows_of((passes, "pass", None), (fails, "fail", None))
    return [row | {"answer": f"{'Good' if row['label'] == 'pass' else 'Bad'} {row['answer']}."} for row in rows]


def as_people_did(prompt):
    return "fail" if "Bad Answer" in prompt else "pass"


def called_judge(owner, project, mock, rows=None, provider="openai", limits=None, **method):
    rubric = make_rubric(owner, project)
    target = make_set(owner, rubric)
    import_rows(owner, target, rows or labelled_rows(3, 3))
    connection = connect(owner, mock, provider, **limits or {})
    method = {"basis": "holistic", "provider": provider, "model": MODEL, "fields": ("question", "answer")} | method
    version = make_judge(owner, rubric, **method)
    path = api_path(project, "judges", "grader", "calibrations")
    return SimpleNamespace(rubric=rubric, set=target, connection=connection, version=version, calibrations=path)
