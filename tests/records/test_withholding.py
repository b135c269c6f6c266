"""Held-out rows stay out of sight until revealed, and what is shown is recorded."""

import re

import pytest

from labelling.exposure.models import Exposure
from labelling.queue.claiming import next_task
from tests.crawling import html_from, lists_of, pages_from
from tests.history.breaks import find_break
from tests.making import api_path, import_rows, make_record, make_rubric, make_set, rows_of
from tests.people import add_member
from tests.production.making import approved_judge


@pytest.fixture
def record(owner, project):
    target = make_set(owner, make_rubric(owner, project))
    rows = rows_of((1, "fail", "pass"), (1, "pass", "pass"), answer="Sealed", note="Sealed", reasoning="Sealed")
    import_rows(owner, target, rows, split="held-out")
    return make_record(owner, project.judges.get().versions.get(), target, "held-out")


@pytest.fixture
def sightings(page, api, project, record):
    """Whether a member finds the rows' text, at each address that can show it."""
    calibration, entry = record.calibration.get_absolute_url(), project.sets.get().entries.earliest("id")
    pages = [calibration, f"{calibration}rows/", f"{calibration}rows/{record.rows.earliest('id').pk}/"]
    pages += [project.url("entries", "answers") + "?labels=true", entry.get_absolute_url() + "?labels=true"]
    endpoints = [api_path(project, "sets", "answers", "rows", *row) + "?labels=true" for row in ([], [entry.pk])]
    endpoints += [api_path(project, "sets", "answers", "versions", 1, "rows"), f"/api/v1{calibration}rows/"]

    def of(member):
        ways = (page(member), pages), (api(member), endpoints)
        return {b"Sealed" in client.get(address).content for client, addresses in ways for address in addresses}

    return of


def exposed(member):
    return set(Exposure.objects.filter(user=member.user).values_list("shown", flat=True))


def test_held_out_rows_show_only_after_a_reveal(sightings, api, maintainer, project):
    assert (sightings(maintainer), exposed(maintainer)) == ({False}, set())
    api(maintainer).post(api_path(project, "sets", "answers", "reveal"), {"split": "held-out"}, format="json")
    assert (sightings(maintainer), exposed(maintainer)) == ({True}, {"labels", "verdicts"})
    assert find_break(project.team) is None


def test_an_auditors_reading_is_recorded_and_reveals_nothing(sightings, auditor, maintainer):
    assert (sightings(auditor), exposed(auditor)) == ({True}, {"labels", "verdicts"})
    assert sightings(maintainer) == {False}


def test_whoever_imports_has_seen_the_labels_and_verdicts(record, owner):
    assert exposed(owner) == {"labels", "verdicts"}


def test_the_history_holds_no_text(record, owner):
    assert not owner.team.events.filter(body__contains="Sealed").exists()


def test_no_page_or_list_gives_a_records_figures_to_someone_who_has_to_label_its_rows(owner, maintainer, project, page):
    live, browser = approved_judge(owner, project), page(maintainer)
    names = {"team": "acme", "project": "app", "slug": "grader"}
    addresses = [
        *pages_from(html_from(browser), project.get_absolute_url(), "/audit/").values(),
        *lists_of(browser, names, {"sets": "answers", "rubrics": "correct"}),
        project.url("export-timeline", "grader", "csv"),
        api_path(project, "judges", "grader", "certificates", live.version.decisions.get().pk),
    ]

    def telling():
        figures = re.compile(rb'3 of (the )?30|"count":3,"n":30|may reach')
        return [address for address in addresses if figures.search(browser.get(address).getvalue())]

    assert len(telling()) > 12
    labeller = add_member(owner, "maintainer", "blind")
    assert next_task(labeller, project, live.set)
    browser = page(labeller)
    assert telling() == []
