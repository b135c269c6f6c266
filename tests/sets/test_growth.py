import pytest
from django.db import connection

from labelling.exposure.door import Door
from labelling.health.census import take_census
from labelling.queue.adjudicating import waiting_for_wording
from labelling.queue.openings import catch_up, rebuild
from labelling.sets.comparing import changed_rows, count_changes
from labelling.sets.editing import add_item
from labelling.sets.freezing import start_freeze
from labelling.sets.models import Entry
from labelling.sets.splitting import move_rows
from tests.growth import cost_of
from tests.making import import_rows, make_set, rows_of
from tests.queue.rater import unlabelled_set


@pytest.mark.sqlite
@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite's machine.")
def test_comparing_two_versions_grows_with_their_rows(owner, project):
    def steps(size):
        target = unlabelled_set(owner, project, size, f"Set of {size}")
        start_freeze(owner, target)
        import_rows(owner, target, rows_of((size, "pass", None)))
        start_freeze(owner, target)
        given = Door(owner, target.rubric), *target.versions.order_by("number")
        assert count_changes(*given)["reference"] == size
        return cost_of(lambda: (count_changes(*given), changed_rows(*given).count())).steps

    assert steps(100) < 12 * steps(10)


def test_adding_a_row_beside_sealed_ones_does_not_load_them(owner, project):
    def calls(size):
        target = unlabelled_set(owner, project, size, f"Set of {size}", split="held-out")
        add_item(owner, target, {"question": f"First of {size}"})
        return cost_of(lambda: add_item(owner, target, {"question": f"Second of {size}"})).calls

    assert calls(200) < calls(10) + 500


def test_moving_a_row_loads_only_those_tied_to_it(owner, project):
    def calls(size):
        target = unlabelled_set(owner, project, size, f"Set of {size}")
        start_freeze(owner, target)
        entry = add_item(owner, target, {"question": f"Last of {size}"})
        return cost_of(lambda: move_rows(owner, target, [entry], "held-out")).calls

    assert calls(10) + 500 > calls(200)


def test_after_a_small_import_the_queues_read_only_its_rows(owner, project):
    def steps(size):
        target = unlabelled_set(owner, project, size, f"Set of {size}")
        other = unlabelled_set(owner, project, size, f"Other of {size}", target.rubric)
        catch_up(target), catch_up(other)
        # One row gets a label, one is known to the project, and one is new.
        import_rows(owner, other, rows_of((1, None, None), start=size))
        catch_up(target), catch_up(other)
        import_rows(owner, target, rows_of((1, "pass", None), (2, None, None), start=size - 1))
        cost = cost_of(lambda: (catch_up(target), catch_up(other)))
        assert (target.openings.count(), other.openings.count()) == (size + 1, size)
        return cost.steps

    assert steps(3) + 300 > steps(200)


def test_a_small_sets_queue_and_health_read_no_labels_of_other_sets(owner, project):
    small = unlabelled_set(owner, project, 3)
    door, plan = Door(owner, small.rubric), catch_up(small)

    def steps():
        works = lambda: rebuild(small, plan), lambda: take_census(door, small), lambda: waiting_for_wording(door, small)
        return sum(cost_of(work).steps for work in works)

    before = steps()
    import_rows(owner, make_set(owner, small.rubric, "Large"), rows_of((200, "pass", None), start=3, reference="pass"))
    assert steps() < before + 300


def test_the_withheld_rows_are_the_ones_not_admitted(owner, project, boss, auditor):
    target = unlabelled_set(owner, project, 3)
    import_rows(owner, target, rows_of((2, "pass", None), start=3), split="held-out")
    assert boss.next(set=target.slug)
    for member, count in ((owner, 3), (auditor, 0)):
        door, rows = Door(member, target.rubric), Entry.objects.all()
        assert set(door.withheld(rows)) == set(rows) - set(door.admit(rows))
        assert door.withheld(rows).count() == count
