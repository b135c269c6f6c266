"""A marker in another rater's note and in the judge's reasoning must not reach whoever is to label the row."""

import pytest

from labelling.labels.models import Label
from tests.making import api_path, import_rows, make_judge, make_record, make_rubric, make_set, rows_of
from tests.queue.rater import number, unlabelled_set

MARKER = "xmarkerx"


@pytest.fixture
def measured(owner, project):
    target = make_set(owner, make_rubric(owner, project))
    version = make_judge(owner, target.rubric)
    import_rows(owner, target, rows_of((1, "fail", "pass"), note=MARKER, reasoning=MARKER))
    make_record(owner, version, target)
    import_rows(owner, target, rows_of((2, "pass", "pass"), start=1), rater="Ann")
    import_rows(owner, target, rows_of((2, "pass", None), start=1), rater="Bea")
    return target, make_record(owner, version, target, preset="triage")


def everything(browser, project, target, record):
    """The text of every page and endpoint that shows rows."""
    here, calibration = target.get_absolute_url(), record.calibration
    entry, row = target.entries.earliest("id").pk, record.rows.earliest("id").pk
    measured = calibration.get_absolute_url()
    addresses = [
        *(here + end for end in ("", "health/", "raters/", f"rows/{entry}/adjudicate/", "compare/?change=added")),
        *(f"{here}rows/{end}" for end in ("?labels=true", f"{entry}/?labels=true", "?reference=fail")),
        *(measured + end for end in ("", "rows/", f"rows/{row}/")),
        *(project.url(name) for name in ("label", "project-history")),
        api_path(project, "sets", target.slug, "rows") + "?labels=true",
        *(api_path(project, "sets", target.slug, *end) for end in (["disputes"], ["versions", 2, "rows"])),
        api_path(project, "judges", calibration.judge.slug, "calibrations", calibration.number, "rows"),
    ]
    return {address: browser.get(address).text for address in addresses}


@pytest.mark.parametrize("why", ["named", "holding"])
def test_nothing_reaches_the_next_rater_until_they_give_up(project, measured, maintainer, boss, acting, page, why):
    target, record = measured
    rater, browser = acting(maintainer), page(maintainer)
    if why == "named":
        boss.plan(target, people=[maintainer.user.email, "owner@acme.example"])
    else:
        assert number(rater.next()) == 0
    assert [address for address, text in everything(browser, project, target, record).items() if MARKER in text] == []
    for query in ({"state": "agreed", "q": "Question 0"}, {"reference": "fail"}, {"q": MARKER}):
        assert rater.rows(target, **query) == []
    assert "1 “fail”" not in browser.get(target.get_absolute_url()).text
    assert "references" not in str(rater.get("sets", target.slug, "versions"))
    assert "fail" not in str(rater.get("sets", target.slug, "versions", 2, "changes"))
    assert rater.get("sets", target.slug, "health", "report")["counts"]["references"] == {"pass": 2}

    rater.send("sets", target.slug, "my-tasks", "give-up", status=204)
    assert "1 “fail”" in browser.get(target.get_absolute_url()).text
    assert MARKER in str(rater.rows(target, labels="true"))
    assert sum(MARKER in text for text in everything(browser, project, target, record).values()) >= 9
    assert rater.next() is None


def test_a_name_covers_rows_that_come_later_and_ends_with_the_label(owner, project, maintainer, boss, acting):
    target, rater = unlabelled_set(owner, project, 1), acting(maintainer)
    boss.plan(target, people=[maintainer.user.email, "owner@acme.example"])
    import_rows(owner, target, rows_of((1, "fail", None), start=1, note=MARKER))
    assert rater.rows(target, labels="true") == []
    rater.label_all()
    assert MARKER in str(rater.rows(target, labels="true"))
    assert set(Label.objects.filter(rater__user=maintainer.user).values_list("blind", flat=True)) == {"yes"}


@pytest.mark.parametrize("query", [{"labels": "true"}, {}])
def test_a_correction_after_seeing_the_others_or_the_state_is_not_blind(owner, project, boss, ann, query):
    target = unlabelled_set(owner, project, 1)
    ann.label_all()
    boss.label(task := boss.next(), "fail")
    boss.rows(target, **query)
    boss.label(task, "pass")
    assert list(Label.objects.order_by("id").values_list("blind", flat=True)) == ["yes", "yes", "no"]
