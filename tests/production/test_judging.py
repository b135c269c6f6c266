"""Rows that arrive with no verdict."""

from datetime import timedelta

from django.utils import timezone

from calibration.production.models import Stream
from calibration.production.upkeep import look_after_streams
from tests.making import api_path
from tests.mock_model import MockModel, verdicts
from tests.production.making import sent
from tests.runs.making import called_judge


def test_rows_with_no_verdict_are_judged_here_and_enter_no_run(owner, project, sender):
    with MockModel(verdicts(lambda prompt: "fail" if "Bad reply" in prompt else "pass")) as model:
        version = called_judge(owner, project, model).version
        path = api_path(project, "judges", "grader", "production", "rows")
        batch = {"rows": [*sent(verdict=None), *sent(verdict=None, start=1, answer="Bad")]}
        assert [sender.post(path, batch).json()["to_judge"] for _ in range(2)] == [2, 0]
    assert dict(version.production_rows.values_list("key", "value")) == {"p0": "pass", "p1": "fail"}
    assert version.day_counts.count() == 2 and not version.runs.exists()


def test_judging_stops_at_the_daily_cap_and_goes_on_the_next_day(owner, project, sender, api):
    client, path = api(owner), api_path(project, "judges", "grader", "production")
    with MockModel(verdicts(lambda prompt: "pass")) as model:
        version = called_judge(owner, project, model, limits={"concurrency": 1}).version
        judged = version.production_rows.filter(value="pass")
        sender.post(f"{path}rows/", {"rows": sent(verdict=None)})
        one_call = client.get(f"{path}settings/").json()["spent_today"]
        client.post(f"{path}settings/", {"daily_cap": 0.01})
        Stream.objects.update(spent=0.01 - 2.5 * one_call, priced_calls=round(0.01 / one_call))
        for start in (1, 6):
            sender.post(f"{path}rows/", {"rows": sent(5, None, start)})
        assert judged.count() == 3 and "daily cap of $0.01" in project.jobs.latest("id").error

        Stream.objects.update(spent_on=timezone.now().date() - timedelta(days=1))
        look_after_streams()
        assert judged.count() == 11


def test_a_model_of_unknown_price_judges_only_without_a_cap(owner, project, sender, api):
    client, path = api(owner), api_path(project, "judges", "grader", "production")
    with MockModel(verdicts(lambda prompt: "pass")) as model:
        judged = called_judge(owner, project, model, model="home-made").version.production_rows.filter(value="pass")
        sender.post(f"{path}rows/", {"rows": sent(5, None)})
        assert judged.count() <= 1 and "price" in project.jobs.latest("id").error
        client.post(f"{path}settings/", {"daily_cap": None})
        client.post(f"{path}rows/resume/")
        assert judged.count() == 5
