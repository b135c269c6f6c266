"""A judge that meets its bar stands in for people."""

import pytest

from calibration.decisions import vouching
from calibration.records import recalibrating
from calibration.records.discretion import HIDDEN
from labelling.labels.models import Label
from labelling.queue.claiming import next_task
from registry.errors import Refused
from registry.judges.services import follow_rubric
from registry.rubrics.services import revise_rubric
from registry.rubrics.wording import Wording
from tests.history.breaks import find_break
from tests.making import api_path, import_rows, make_judge, make_record, make_rubric, make_set, rows_of
from tests.mock_model import verdicts
from tests.runs.making import MODEL, called_judge, labelled_rows


@pytest.fixture(autouse=True)
def checks(monkeypatch):
    """Approval is tested with decisions."""
    found = []
    monkeypatch.setattr(vouching, "check_reference", lambda version: [check(version) for check in found])
    return found


@pytest.fixture
def stage(api, owner, project):
    def post(judge, reference, status=201, **more):
        given = {"set": "fresh", "preset": "monitoring", "reference": reference} | more
        reply = api(owner).post(api_path(project, "judges", judge, "calibrations"), given, format="json")
        assert reply.status_code == status, reply.data
        return reply.json()

    return post


@pytest.fixture
def fresh(owner, project):
    """Grader meets its bar. On unlabelled rows, Cheap passes 3 that it fails, and Cheaper does as Cheap."""
    rubric = make_rubric(owner, project)
    import_rows(owner, labelled := make_set(owner, rubric), rows_of((20, "pass", "pass"), (12, "fail", "fail")))
    make_record(owner, project.judges.get().versions.get(), labelled)
    target = make_set(owner, rubric, "Fresh")
    import_rows(owner, target, rows_of((20, None, "pass"), (15, None, "fail"), (1, None, "(error)"), start=100))
    for judge in ("Cheap", "Cheaper"):
        import_rows(owner, target, rows_of((23, None, "pass"), (13, None, "fail"), start=100), judge=judge)
    return target


def test_its_verdicts_are_the_reference_and_never_labels(owner, fresh, stage):
    labels, staged = Label.objects.count(), stage("cheap", "grader")
    figures = staged["record"]["result"]["figures"]
    assert [figures[name]["value"] for name in ("false_passes", "compared", "unresolved")] == [3, 35, 1]
    assert staged["record"]["finding"] == (
        "The judge is more lenient than the reference judge: "
        "it passed 3 of the 15 answers that the reference judge failed."
    )
    assert Label.objects.count() == labels
    assert not fresh.entries.exclude(reference="").exists()
    assert find_break(owner.team) is None


def test_the_chain_leads_back_to_people_and_has_no_cycle(page, owner, project, fresh, stage):
    stage("cheap", "grader")
    assert [link["judge"] for link in stage("cheaper", "cheap")["chain"]] == ["cheap", "grader"]
    shown = page(owner).get(project.url("calibration", "cheaper", 1)).text
    assert "against <b>people</b>" in shown
    for reference in ("grader", "cheaper"):
        assert "against itself" in str(stage("grader", reference, 400))


def test_a_links_finding_is_hidden_from_someone_who_has_to_label_its_rows(page, api, maintainer, project, fresh, stage):
    finding = stage("cheap", "grader")["chain"][0]["finding"]
    assert next_task(maintainer, project, project.sets.get(slug="answers"))
    (link,) = api(maintainer).get(api_path(project, "judges", "cheap", "calibrations", 1)).json()["chain"]
    assert link["finding"] == HIDDEN != finding
    assert HIDDEN in page(maintainer).get(project.url("calibration", "cheap", 1)).text


def test_every_link_is_checked(fresh, stage, checks):
    stage("cheap", "grader")

    def approved(version):
        if version.judge.slug == "grader":
            raise Refused("Grader is not approved.")

    checks.append(approved)
    assert "not approved" in str(stage("cheaper", "cheap", 400))


def test_a_reference_that_misses_its_bar_is_refused_even_by_an_older_record(owner, project, fresh, stage):
    labelled = project.sets.get(slug="answers")
    import_rows(owner, labelled, rows_of((10, "fail", "pass"), start=50))
    make_record(owner, project.judges.get(slug="grader").versions.get(), labelled)
    assert "meet its own bar" in str(stage("cheap", "grader", 400))
    assert "has since missed" in str(stage("cheap", "grader", 400, reference_calibration=1))
    assert "has no record" in str(stage("cheap", "cheaper", 400))


def test_a_reference_must_read_the_same_rubric(owner, project, fresh, stage):
    cheap = project.judges.get(slug="cheap")
    revise_rubric(owner, fresh.rubric, cheap.versions.get().scale, Wording("It rhymes."), "Another meaning.")
    follow_rubric(owner, cheap)
    assert "wording that means the same" in str(stage("cheap", "grader", 400))


def test_both_judges_can_run_here(api, owner, project, model, stage):
    made = called_judge(owner, project, model, labelled_rows(20, 12))
    make_record(owner, made.version, made.set)
    rows = [{"id": f"n{n}", "question": "Why?", "answer": f"{'Bad' if n < 2 else 'Good'} Answer {n}"} for n in range(6)]
    import_rows(owner, make_set(owner, made.rubric, "Fresh"), rows)
    cheap = make_judge(
        owner, made.rubric, "Cheap", basis="holistic", provider="openai", model=MODEL, fields=("question",)
    )
    asked = api_path(project, "judges", "cheap", "calibrations", "estimate") + "?set=fresh&reference=grader"
    assert api(owner).get(asked).json()["calls"] == 12
    record = stage("cheap", "grader")["record"]
    assert (record["figures"]["false_pass_rate"]["count"], record["usage"]["calls"], len(model.requests)) == (2, 6, 44)
    model.answer = verdicts(lambda prompt: "pass")
    again = recalibrating.repeat(owner, cheap.calibrations.get())
    assert (again.staged, again.record.result["figures"]["agreement"]["value"]) == (True, 1)
