"""Runs inside the demo's installation: finds its pages, and makes its project large."""

import json
from copy import copy
from typing import Any

from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from bench.label_data import fill_set
from calibration.decisions.models import Decision
from calibration.records.models import Calibration, RecordRow
from calibration.runs.models import Run, Verdict
from labelling.sets.freezing import Snapshot
from registry.history.chain import record
from registry.judges.method import Method
from registry.judges.services import register_judge
from registry.teams.models import Membership
from registry.teams.tokens import create_token
from tests.crawling import html_from, lists_of, pages_from

JUDGES, RECORDS_EACH, ROWS = 200, 10, 500
_NAMES = {"team": "support", "project": "assistant", "slug": "refund-status"}
_SLUGS = {"sets": "refund-answers-model-written", "bars": "release-gate-refund-status"}
_PROJECT = "/teams/support/projects/assistant/"
_ADDRESSES = settings.HOME / "addresses.json"


def _owner() -> Membership:
    return Membership.objects.get(user__email="owner@support.example")


def _browser() -> Client:
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(_owner().user)
    return browser


def sign_in() -> None:
    print(create_token(_owner(), "bench")[1], *(f"{name}={each.value}" for name, each in _browser().cookies.items()))


def find_addresses() -> None:
    browser = _browser()
    pages = pages_from(html_from(browser), f"{_PROJECT}judges/refund-status/", _PROJECT)
    _ADDRESSES.write_text(json.dumps([*pages.values(), *lists_of(browser, _NAMES, _SLUGS)]))


def count_queries() -> None:
    browser, counts = _browser(), {}
    for address in json.loads(_ADDRESSES.read_text()):
        browser.get(address)
        with CaptureQueriesContext(connection) as queries:
            browser.get(address)
        counts[address] = len(queries)
    print(json.dumps(counts))


def grow() -> None:
    """The records are copies of one of the demo's, since only their number matters here."""
    owner = _owner()
    sample = Calibration.objects.filter(judge__slug="refund-status").earliest("id")
    target = fill_set(owner, sample.judge.rubric, "Large", ROWS, done=ROWS)
    rows = Snapshot(target).freeze(owner, "")
    frozen, items = map(list, zip(*rows.rows.values_list("pk", "item"), strict=True))
    for number in range(JUDGES):
        version = register_judge(owner, sample.judge.rubric, f"Judge {number}", Method())
        with record(owner, "calibration.recorded") as change:
            change.about(version.judge, calibration=RECORDS_EACH)
            for attempt in range(1, RECORDS_EACH + 1):
                run = change.add(Run(judge_version=version, imported=True))
                verdicts = change.add_many(Verdict, run_id=run.pk, item_id=items, outcome="judged", value="pass")
                pins: dict[str, Any] = {
                    "judge": version.judge,
                    "judge_version": version,
                    "run": run,
                    "set_version": rows,
                }
                calibration = change.add(
                    Calibration(number=attempt, split=sample.split, bar_version=sample.bar_version, **pins)
                )
                written = copy(sample.record)
                written.pk, written.calibration = None, calibration
                agreed = {"kind": "agree", "reference": "pass", "outcome": "judged", "value": "pass"}
                change.add_many(
                    RecordRow, record_id=change.add(written).pk, row_id=frozen, verdict_id=verdicts, **agreed
                )
            approval = Decision.objects.filter(kind=Decision.Kind.APPROVE).earliest("id")
            approval.pk, approval.judge_version, approval.record = None, version, written
            change.add(approval)
