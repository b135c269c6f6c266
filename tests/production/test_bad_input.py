"""Odd values get an answer, never a crash."""

import json

from tests.making import api_path
from tests.production.making import sent

ODD = [
    None,
    "",
    "\0",
    "\ud800",
    "nan",
    "²",
    -1,
    10**30,
    1e308,
    True,
    [],
    [{}],
    {"\0": "\ud800"},
    "0001-01-01T00:00+23:00",
]


def test_no_odd_value_crashes_a_write(live, api, owner):
    client, (row,) = api(owner), sent()
    client.post(live.rows, {"rows": [row]})
    objection = {"label": "fail", "why": "No."}
    more = dict.fromkeys(["reasoning", "confidence", "version", "time", "trace_id", "link", "slices"])
    for address, body, names in (
        (live.rows, row, [*row, *more, "served_model", "override"]),
        (live.flags, objection | {"key": "p0"}, ["key", "version", *objection]),
        (live.flags, objection | {"item": row["item"], "verdict": "pass"}, ["item", "verdict", *more]),
        (live.settings, {}, ["daily_cap", "keep_days", "audit_every_days"]),
        (live.audits, {}, ["size", "days", "seed"]),
    ):
        for given in (body | {name: value} for name in names for value in ODD):
            text = json.dumps({"rows": [given]} if address == live.rows else given)
            assert client.post(address, text, content_type="application/json").status_code in (200, 201, 400), given


def test_no_odd_value_crashes_a_filter(live, api, page, owner, project):
    client, browser, judge = api(owner), page(owner), api_path(project, "judges", "grader")
    client.post(live.rows, {"rows": sent()})
    odd = ["\0", "²", "nan", "1e400", "9" * 30, "0001-01-01", "9999-12-31", "0001-01-01T00:00+23:00"]
    for address, names in (
        (live.rows, ["q", "verdict", "version", "since", "until", "slice"]),
        (f"{judge}timeline/", ["since", "until", "kind", "topic", "actor"]),
        (f"{judge}as-of/", ["at"]),
    ):
        for query in ({name: value} for name in names for value in odd):
            assert client.get(address, query).status_code in (200, 400), query
            shown = browser.get(address.removeprefix("/api/v1").replace("as-of", "timeline"), query)
            assert shown.status_code in (200, 400), query
