import orjson

from registry.teams.services import create_project
from tests.making import api_path
from tests.runs.making import called_judge, labelled_rows


def test_the_file_holds_the_request_that_was_sent(owner, project, api, page, model):
    made = called_judge(owner, project, model, labelled_rows(1, 0))
    api(owner).post(made.calibrations, {"set": "answers", "preset": "triage"})
    file = page(owner).get(project.url("judge-file", "grader", 1)).json()

    filled = (
        orjson.dumps(file["request"]).replace(b"{{question}}", b"Question 0").replace(b"{{answer}}", b"Good Answer 0.")
    )
    assert filled == orjson.dumps({name: model.requests[0].body[name] for name in file["request"]})
    assert file["request"].keys() == model.requests[0].body.keys()


def test_a_file_registers_each_version_once(owner, project, api, model):
    made, client = called_judge(owner, project, model), api(owner)
    file, path = client.get(api_path(project, "judges", "grader", "files", 1)).json(), api_path(project, "judge-files")
    assert (client.post(path, file).status_code, made.version.judge.versions.count()) == (200, 1)

    edited = file | {
        "method": file["method"] | {"model": "gpt-4o"},
        "rubric": file["rubric"] | {"paragraph": "Be right."},
    }
    second = client.post(path, edited)
    assert (second.status_code, second.json()["version"], second.json()["request"]["model"]) == (201, 2, "gpt-4o")
    assert (client.post(path, edited).status_code, made.rubric.versions.count()) == (200, 2)

    elsewhere = client.post(api_path(create_project(owner, "Other"), "judge-files"), file)
    assert (elsewhere.status_code, elsewhere.json()["fingerprint"]) == (201, made.version.fingerprint)
    assert "not the request" in client.post(path, file | {"request": {"model": "x"}}).json()["request"][0]
