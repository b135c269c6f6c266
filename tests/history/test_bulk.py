import pytest
from django.db import connection

from tests.making import import_rows, make_judge, make_record, make_rubric, make_set, rows_of


@pytest.mark.sqlite
@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite's machine.")
def test_an_imports_work_does_not_grow_with_the_evidence_that_is_stored(owner, project):
    rubric = make_rubric(owner, project)
    version, large = make_judge(owner, rubric), make_set(owner, rubric)

    def steps_to_import(name, start):
        target, steps = make_set(owner, rubric, name), []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        import_rows(owner, target, rows_of((100, "pass", "pass"), start=start))
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    before = steps_to_import("First", 5000)
    import_rows(owner, large, rows_of((1000, "pass", "pass")))
    make_record(owner, version, large)
    assert steps_to_import("Second", 6000) <= 2 * before
