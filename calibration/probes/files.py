"""The file of rows that an external judge gets, and the file of verdicts that it returns."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import orjson
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from calibration.probes.asking import alteration, in_order, rows_asked
from calibration.probes.kinds import DESIGNS
from calibration.probes.models import Probe
from calibration.records.discretion import require_figures
from calibration.runs.models import ORDINARY, SWAPPED
from calibration.runs.verdicts import Call
from labelling.exposure.door import Door
from labelling.exposure.models import Shown
from labelling.tables import exported
from labelling.tables.errors import TableError, quoted
from labelling.tables.mapping import JudgeColumns, Mapping
from labelling.tables.reader import read_table
from labelling.tables.rows import Report, read_rows
from registry.errors import Refused
from registry.judges.outcomes import Answer
from registry.rubrics.scales import fold

FORMATS = {"csv": "text/csv; charset=utf-8", "jsonl": "application/jsonl"}
MOST_BYTES = 50 << 20
_ID, _ITEM = "probe id", "item"


def _calls_by_id(probe: Probe) -> dict[str, Call]:
    """The ids name the probe, so that another's file fits nowhere, and they don't tell how a row was altered."""
    items = rows_asked(probe).values_list("row__item", flat=True)
    calls = [Call(item, variant) for variant in DESIGNS[probe.kind].variants for item in items]
    return {f"p{probe.pk}-{number}": call for number, call in enumerate(calls, 1)}


def needs_both_orders(probe: Probe) -> bool:
    return probe.record.result["figures"].get("swap_consistency", {}).get("value") is not None


def download(door: Door, probe: Probe, kind: str) -> HttpResponse:
    if not probe.is_external:
        raise Refused("This probe has no file: it is worked out here.")
    require_figures(door.actor, probe.record.calibration)
    calibration, alter = probe.record.calibration, alteration(probe)
    admitted = door.admit(rows_asked(probe), "row__entry__").select_related("row__item")
    items, order = {each.row.item_id: each.row.item for each in admitted}, calibration.set_version.set.fields
    # That a row is in the file tells how the judge, and the reference, came down on it.
    origins = [item.origin for item in items.values()]
    door.note({Shown.VERDICTS: origins, Shown.LABELS: origins if probe.options.get("answers") else []})
    rows = []
    for key, call in _calls_by_id(probe).items():
        if item := items.get(call.item):
            fields = item.private and alter(call, item.fields_in(order))
            own = {_ID: key, _ITEM: item.given_id, "verdict": ""} | (
                {"swapped": ""} if needs_both_orders(probe) else {}
            )
            rows.append(own | {exported.FIELD + name: value for name, value in fields.items()})
    name = f"{calibration.judge.slug}-calibration-{calibration.number}-probe-{probe.number}.{kind}"
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    body = _as_csv(rows) if kind == "csv" else b"".join(orjson.dumps(row) + b"\n" for row in rows)
    return HttpResponse(body, content_type=FORMATS[kind], headers=headers)


def _as_csv(rows: list[dict[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: None for row in rows for name in row}), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({name: exported.flat_cell(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def read_verdicts(probe: Probe, name: str, data: bytes) -> list[tuple[Call, Answer, str]]:
    """Each call with its answer and reasoning."""
    if len(data) > MOST_BYTES:
        raise Refused(f"The file is over {MOST_BYTES >> 20} MB. Keep only “{_ID}” and the verdicts.", "file")
    try:
        return list(_verdicts(probe, name, data))
    except TableError as error:
        raise Refused(str(error), "file") from error


def _verdicts(probe: Probe, name: str, data: bytes) -> Iterator[tuple[Call, Answer, str]]:
    table, both_orders, calibration = read_table(data, name), needs_both_orders(probe), probe.record.calibration
    present, threshold = {fold(header): header for header in table.headers}, calibration.judge_version.method.threshold
    score = present.get("score", "") if threshold is not None else ""
    for needed in (_ID, *["verdict"] * (not score), *["swapped"] * both_orders):
        if needed not in present:
            raise TableError(f"The file has no column “{needed}”. Fill in the file that you downloaded.")
    judge = JudgeColumns(
        "judge",
        verdict=present.get("verdict", ""),
        score=score,
        threshold=threshold if score else None,
        reasoning=present.get("reasoning", ""),
        swapped=present["swapped"] if both_orders else "",
    )
    waiting, report = _calls_by_id(probe), Report()
    for row in read_rows(table, Mapping(id=present[_ID], judges=(judge,)), calibration.scale, report):
        if row.key not in waiting:
            raise TableError(f"Row {row.number} has no id of this probe. Is it the file of another one?")
        if unreadable := next((each.raw for each in row.verdicts if each.raw), ""):
            raise TableError(
                f"Row {row.number}: {quoted(unreadable)} is no verdict. Use {calibration.scale}, or (error)."
            )
        if len(row.verdicts) == 1 + both_orders:
            call = waiting.pop(row.key)
            for each in row.verdicts:
                variant = in_order(call.variant, SWAPPED if each.swapped else ORDINARY)
                yield call._replace(variant=variant), each.answer, each.reasoning
    if report.problems:
        raise TableError(str(report.problems[0]))
    if waiting:
        raise TableError(
            f"Rows that lack a verdict: {len(waiting):,}, the first being {next(iter(waiting))}. "
            "Give every row one, or write (error) where the judge failed."
        )
