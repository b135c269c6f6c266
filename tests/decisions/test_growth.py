import pytest

from calibration.decisions.services import add_false_pass_deadline, grant, reject
from calibration.decisions.standing import standing
from registry.history.chain import record
from registry.teams.services import create_project
from tests.decisions.making import FLAWLESS, days_later, measured
from tests.growth import cost_of
from tests.making import api_path, import_rows, make_record, rows_of


def test_past_deadlines_cost_the_same_queries_however_many_and_the_same_steps_on_a_larger_record(owner):
    def cost_with(deadlines, rows):
        project = create_project(owner, f"{deadlines} of {rows}")
        made = measured(owner, project, (rows, "pass", "pass"), (rows, "fail", "fail"))
        grant(owner, made.record, "approve")
        with record(owner, "scope.changed") as change:
            change.about(made.version.judge)
            for entry in made.set.entries.all()[:deadlines]:
                add_false_pass_deadline(change, made.version.judge, entry, 1)
        with days_later(3):
            assert standing(made.version).state == "trusted"
            return cost_of(lambda: standing(made.version))

    one, many = cost_with(1, 15), cost_with(20, 15)
    assert many.queries == one.queries
    assert cost_with(20, 150).steps <= 1.1 * many.steps


def test_a_projects_gate_asks_the_same_queries_for_more_staged_judges_with_past_deadlines(api, owner, project):
    client, made = api(owner), measured(owner, project)
    grant(owner, made.record, "approve")

    def queries_with(name):
        import_rows(owner, made.set, rows_of(*FLAWLESS), judge=name)
        path = api_path(project, "judges", name)
        client.post(path + "calibrations/", {"set": "answers", "preset": "release-gate", "reference": "grader"})
        assert client.post(path + "decisions/", {"kind": "approve", "calibration": 1}).status_code == 201
        with record(owner, "scope.changed") as change:
            change.about(judge := project.judges.get(slug=name))
            add_false_pass_deadline(change, judge, made.set.entries.last(), 1)
        with days_later(3):
            assert client.get("/api/v1/gate/acme/app/").json()["trusted"]
            return cost_of(lambda: client.get("/api/v1/gate/acme/app/")).queries

    assert queries_with("first") == queries_with("second")


@pytest.mark.parametrize("since", ["another bar", "a twin's rejection"])
def test_a_projects_gate_asks_the_same_queries_whatever_befell_its_judges(api, owner, project, since):
    client, made = api(owner), measured(owner, project)

    def queries_with(name):
        import_rows(owner, made.set, rows_of(*FLAWLESS), judge=name)
        version, path = project.judges.get(slug=name).versions.get(), api_path(project, "judges", name)
        grant(owner, first := make_record(owner, version, made.set), "approve")
        if since == "another bar":
            make_record(owner, version, made.set, preset="triage")
        else:
            for method in ({"model": "other"}, {}):
                client.post(path + "versions/", {"note": "Changed", "method": method})
            assert client.post(path + "versions/3/live/").status_code == 200
            reject(owner, first, "No.")
        client.get("/api/v1/gate/acme/app/")
        return cost_of(lambda: client.get("/api/v1/gate/acme/app/")).queries

    assert queries_with("first") == queries_with("second")
