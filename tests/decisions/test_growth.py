from calibration.decisions.services import add_false_pass_deadline, grant
from calibration.decisions.standing import standing
from registry.history.chain import record
from tests.decisions.making import days_later, measured
from tests.growth import cost_of


def test_a_standing_reads_a_record_once_for_all_past_deadlines(owner, project):
    made = measured(owner, project, (100, "pass", "pass"), (100, "fail", "fail"))
    grant(owner, made.record, "approve")

    def cost_after(entries):
        with record(owner, "scope.changed") as change:
            change.about(made.version.judge)
            for entry in entries:
                add_false_pass_deadline(change, made.version.judge, entry, 1)
        with days_later(3):
            assert standing(made.version).state == "trusted"
            return cost_of(lambda: standing(made.version))

    *others, last = made.set.entries.order_by("id")
    one, many = cost_after([last]), cost_after(others[-20:])
    assert many.queries == one.queries
    assert many.steps <= 3 * one.steps
