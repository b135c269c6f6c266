"""Pages and API name the connection that a judge's calls really go to."""

from registry.connections.services import change_connection
from registry.rubrics.services import revise_rubric
from registry.rubrics.wording import Wording
from tests.making import api_path, make_judge, make_rubric
from tests.runs.making import MODEL, connect

METHOD = {"basis": "holistic", "provider": "openai", "model": MODEL, "fields": ("answer",)}


def test_editing_a_judge_from_a_file_keeps_its_provider(owner, project, page, model):
    connect(owner, model, "anthropic", "First")
    used = connect(owner, model, "openai", "Second")
    version, client = make_judge(owner, make_rubric(owner, project), **METHOD), page(owner)
    assert "Second</a>" in client.get(version.get_absolute_url()).text
    assert '<option value="second" selected>' in client.get(project.url("edit-judge", "grader")).text
    change_connection(owner, used, archived=True)
    assert '<option value="" selected>Choose one' in client.get(project.url("edit-judge", "grader")).text


def test_a_connection_that_cannot_serve_is_refused_and_not_passed_over(owner, project, api, model):
    connect(owner, model), connect(owner, model, "anthropic", "Other"), connect(owner, model, name="Old", archived=True)
    make_judge(owner, make_rubric(owner, project), **METHOD)
    for slug in ("other", "old"):
        given = {"method": METHOD | {"model": "new"}, "connection": slug}
        for path, more in (
            (["judges"], {"name": "New", "rubric": "correct"}),
            (["judges", "grader", "versions"], {"note": "Moved"}),
            (["trials"], {"rubric": "correct"}),
        ):
            reply = api(owner).post(api_path(project, *path), given | more)
            assert reply.status_code == 400 and slug.title() in reply.text


def test_new_wording_leads_to_the_judges_that_lack_it(owner, project, page):
    rubric, client = make_rubric(owner, project), page(owner)
    version = make_judge(owner, rubric)
    revise_rubric(owner, rubric, version.scale, Wording("The answer is kind."), "Kinder")
    assert "1 judge still reads older wording" in client.get(rubric.get_absolute_url()).text
    assert "kind.</ins>" in client.post(project.url("follow-rubric", "grader"), follow=True).text
    assert "older wording" not in client.get(rubric.get_absolute_url()).text


def test_moving_an_own_prompt_to_another_connection_makes_no_version(owner, project, page, model):
    connect(owner, model), connect(owner, model, name="Spare")
    own = METHOD | {"basis": "prompt", "prompt": "{{answer}} {{question}}", "fields": ("question", "answer")}
    judge = make_judge(owner, make_rubric(owner, project), **own).judge
    reply = page(owner).post(
        project.url("edit-judge", "grader"), own | {"fields": [], "connection": "spare", "note": "Moved"}, follow=True
    )
    assert "Its calls now go to Spare" in reply.text and judge.versions.count() == 1
