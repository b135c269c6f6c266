import pytest
from django.db import IntegrityError, connection

from registry.history.chain import record
from registry.rubrics.models import RubricVersion
from tests.growth import cost_of
from tests.making import import_rows, make_judge, make_record, make_rubric, make_set, rows_of


def test_a_bulk_write_that_fails_half_way_leaves_nothing(owner, project):
    rubric = make_rubric(owner, project)
    with pytest.raises(IntegrityError), record(owner, "rubric.revised") as change:
        change.add_many(RubricVersion, rubric_id=rubric.pk, number=[2, 3, 1], scale_spec="1-5", wording_json="{}")
    assert rubric.versions.count() == 1


@pytest.mark.parametrize("length", [3, 512])
def test_every_row_of_a_bulk_write_gets_its_own_values(owner, project, length):
    rubric, numbers = make_rubric(owner, project), list(range(2, 2 + length))
    notes = [f"Note {number}" for number in numbers]
    with record(owner, "rubric.revised") as change:
        change.about(rubric)
        change.add_many(
            RubricVersion, rubric_id=rubric.pk, number=numbers, scale_spec="1-5", note=notes, wording_json="{}"
        )
    written = rubric.versions.filter(scale_spec="1-5").order_by("id").values_list("number", "note")
    assert list(written) == list(zip(numbers, notes, strict=True))


@pytest.mark.sqlite
@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite's machine.")
def test_an_imports_work_does_not_grow_with_the_evidence_that_is_stored(owner, project):
    rubric = make_rubric(owner, project)
    version, large = make_judge(owner, rubric), make_set(owner, rubric)

    def steps_to_import(name, start):
        target = make_set(owner, rubric, name)
        return cost_of(lambda: import_rows(owner, target, rows_of((100, "pass", "pass"), start=start))).steps

    before = steps_to_import("First", 5000)
    import_rows(owner, large, rows_of((1000, "pass", "pass")))
    make_record(owner, version, large)
    assert steps_to_import("Second", 6000) <= 2 * before


@pytest.mark.postgres
@pytest.mark.skipif(connection.vendor != "postgresql", reason="It reads PostgreSQL's estimates.")
def test_the_planner_knows_the_size_of_a_new_set_version_and_record(owner, project):
    rubric = make_rubric(owner, project)
    version, target = make_judge(owner, rubric), make_set(owner, rubric)
    import_rows(owner, target, rows_of((1000, "pass", "pass")))
    made = make_record(owner, version, target)
    for rows in (target.entries, made.calibration.rows, made.rows):
        assert "rows=1000 " in rows.explain()
