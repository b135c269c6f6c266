"""Production verdicts from a file. Its columns are named as the API's fields are, and the others are the item's."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from calibration.production.models import VerdictFile
from calibration.production.rows.checking import KEYS
from calibration.production.rows.receiving import Batch
from calibration.production.window import Window
from labelling.tables.cells import unpack_list
from labelling.tables.errors import TableError, listed, quoted, shortened
from labelling.tables.reader import Table, read_table
from registry.errors import Refused
from registry.jobs.models import Job
from registry.jobs.services import start_job
from registry.jobs.worker import Lease
from registry.judges.models import JudgeVersion
from registry.rubrics.scales import fold
from registry.teams.access import require
from registry.teams.models import Membership
from registry.teams.roles import Can

FILE_JOB = "production.file"
MOST_MEGABYTES = 50
_OTHER_NAMES = {"timestamp": "time", "judge_version": "version", "trace_url": "link", "trace_link": "link"}
_WHOLE = {"item": "field", "slices": "slice"}
"""Columns that may hold an object, as in the API. Other columns add to it."""
_SLICE_PREFIX = re.compile(r"^slice:\s*", re.IGNORECASE)


@transaction.atomic
def start_import(
    actor: Membership,
    version: JudgeVersion,
    file: UploadedFile,
    verdict: str = "",
    slices: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> Job:
    project = version.judge.project
    require(actor, Can.EDIT, project)
    if (file.size or 0) > MOST_MEGABYTES * 2**20:
        raise Refused(f"The file is larger than {MOST_MEGABYTES} MB. Split it.", "file")
    stored = VerdictFile.objects.create(version=version, name=shortened(file.name or ""), data=file.read())
    options = {"verdict": verdict, "slices": list(slices), "ignore": list(ignore)}
    return start_job(actor, FILE_JOB, stored.pk, project, "Importing production verdicts", **options)


def import_file(lease: Lease) -> None:
    file, actor = VerdictFile.objects.get(pk=lease.job.target), lease.job.actor
    judge = file.version.judge
    try:
        batch = Batch(judge, _rows(read_table(bytes(file.data), file.name), **lease.job.given), file.version.number)
    except TableError as error:
        raise Refused(str(error)) from error
    if not batch.rows:
        raise Refused("The file has a header but no rows below it.")
    with lease.finishing():
        counts = batch.store(actor)
        # Whoever brings a file of verdicts has had them in hand.
        Window(actor, judge).saw(row.fingerprint for rows in batch.rows.values() for _, row in rows if row.answer.value)
        file.delete()
        lease.leave(page=f"{judge.project.url('send-verdicts', judge.slug)}?imported={lease.job.pk}", **counts)


def forget_files() -> None:
    """Those of imports that failed or were cancelled."""
    waiting = Job.objects.filter(kind=FILE_JOB, state__in=Job.OPEN).values("target")
    if (left := VerdictFile.objects.exclude(pk__in=waiting)).exists():
        left.delete()


def _plain(name: str) -> str:
    return fold(name).replace(" ", "_").replace("-", "_")


def _roles(headers: list[str], verdict: str, slices: list[str], ignore: list[str]) -> list[str]:
    chosen = {name: role for role, names in (("slice", slices), ("ignore", ignore)) for name in names}
    if verdict:
        chosen[verdict] = "verdict"
    present = [_plain(header) for header in headers]
    if unknown := [name for name in chosen if _plain(name) not in present]:
        raise Refused(f"The file has no column {quoted(unknown[0])}. It has: {listed(headers)}.")
    known = {name: name for name in (*KEYS, "override_reason")} | _OTHER_NAMES
    known |= ({"verdict": "ignore"} if verdict else {}) | {_plain(name): role for name, role in chosen.items()}
    return [known.get(name, "slice" if _SLICE_PREFIX.match(name) else "field") for name in present]


def _rows(table: Table, verdict: str, slices: list[str], ignore: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    roles = _roles(table.headers, verdict, slices, ignore)
    for number, cells in table.rows():
        parts: dict[str, dict[str, Any]] = {"field": {}, "slice": {}, "ignore": {}}
        row: dict[str, Any] = {}
        for header, role, cell in zip(table.headers, roles, cells, strict=True):
            if role in _WHOLE and isinstance(cell, dict):
                parts[_WHOLE[role]] |= cell
            elif role == "field" or (role == "item" and cell):
                parts["field"][header.strip()] = (
                    unpack_list(cell) if isinstance(cell, str) and not table.nested else cell
                )
            elif role in parts:
                parts[role][_SLICE_PREFIX.sub("", header.strip())] = cell
            elif cell:
                row[role] = cell
        why = row.pop("override_reason", "")
        if isinstance(label := row.get("override", ""), str) and (label or why):
            row["override"] = {"label": label, "why": why}
        yield number, {"item": parts["field"], "slices": parts["slice"]} | row
