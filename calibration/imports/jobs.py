"""Reading an upload: first its columns, then its rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import PurePath
from typing import Any

from calibration.imports.models import Import
from calibration.imports.planning import Plan
from calibration.imports.remembering import as_last_time, kept_of
from calibration.imports.services import ROWS_JOB, SURVEY_JOB, discard_abandoned
from labelling.tables.errors import SheetChoice, TableError
from labelling.tables.guess import guess_mapping, remark_on
from labelling.tables.guess_scale import guess_scale
from labelling.tables.mapping import Mapping
from labelling.tables.reader import Table, read_table
from labelling.tables.rows import Report, Row, read_rows
from labelling.tables.sampling import survey
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.staleness import changed_since
from registry.jobs.worker import Lease, handles
from registry.memory import without_cycle_collection
from registry.rubrics.scales import Scale
from registry.teams.access import require
from registry.teams.models import LONGEST_NAME
from registry.teams.naming import free_name
from registry.teams.roles import Can

CHORES = [discard_abandoned]
_ROWS_PER_REPORT = 25_000


@handles(SURVEY_JOB)
def _survey(lease: Lease) -> None:
    upload = Import.objects.get(pk=lease.job.target)
    choices = upload.choices
    found: dict[str, Any]
    with _refusing():
        try:
            table = _open(upload)
        except SheetChoice as choice:
            found = {"sheets": choice.sheets}
        else:
            scale = upload.scale or guess_scale(table, _guess(upload, table, None))
            stem = " ".join(PurePath(upload.file_name).stem.replace("_", " ").split())[: LONGEST_NAME - 10]
            mapping = as_last_time(upload, table.headers, scale, _guess(upload, table, scale))
            choices = replace(
                choices,
                mapping=mapping,
                scale=scale.spec,
                set_name=free_name(stem, upload.project.sets),
                rubric_name=free_name(stem, upload.project.rubrics),
            )
            remark = remark_on(table, mapping, scale)
            found = {"sheets": table.sheets, "remark": remark, "columns": list(survey(table).items())}
    upload.step, upload.preview_json = Import.Step.COLUMNS, ""
    upload.survey_json, upload.choices_json = canonical(found), canonical(choices.as_dict())
    with lease.finishing():
        upload.save()


@handles(ROWS_JOB)
@without_cycle_collection()
def _read_rows(lease: Lease) -> None:
    upload, report = Import.objects.get(pk=lease.job.target), Report()
    choices, scale = upload.choices, upload.scale
    assert scale
    with _refusing():
        mapping, rows, remark = _rows(lease, upload, scale, report)
    plan = Plan(upload, mapping, scale, rows, report)
    with lease.finishing():
        require(lease.job.actor, Can.EDIT, upload.project)
        if not choices.dry_run and changed_since(upload.project, plan.head):
            upload = Import.objects.get(pk=upload.pk)
            if upload.scale != scale:
                raise Refused("The rubric's scale changed while the file was read. Try again.")
            plan = Plan(upload, mapping, scale, rows, report)
        preview = plan.preview() | {"remark": remark}
        if plan.comparer:
            plan.comparer.note()
        # Consent covers the changes that the user was shown, and no others.
        agreed = choices.supersede and (
            not upload.preview or upload.preview["changes_digest"] == preview["changes_digest"]
        )
        upload.step = Import.Step.PREVIEW
        if not (choices.dry_run or preview["problem_count"] or (preview["changes"] and not agreed)):
            next_job = plan.carry_out()
            upload.step, upload.survey_json = Import.Step.DONE, kept_of(upload.survey)
            upload.parts.all().delete()
            # They are a judge's raw text, which an erasure would not find here.
            preview["unreadable_words"] = {}
            lease.leave(page=(next_job or upload.judge or upload.set or upload.project).get_absolute_url())
        upload.preview_json, upload.choices_json = (
            canonical(preview),
            canonical(replace(choices, mapping=mapping).as_dict()),
        )
        upload.save()


def _rows(lease: Lease, upload: Import, scale: Scale, report: Report) -> tuple[Mapping, list[Row], str]:
    """The text says how the file was read, where the mapping is a guess."""
    table, choices = _open(upload), upload.choices
    mapping, rows = choices.mapping or _guess(upload, table, scale), []
    for row in read_rows(table, mapping, scale, report):
        rows.append(row if row.split or not choices.split else row._replace(split=choices.split))
        if len(rows) % _ROWS_PER_REPORT == 0:
            lease.report(len(rows))
    return mapping, rows, "" if choices.mapping else remark_on(table, mapping, scale)


def _open(upload: Import) -> Table:
    data = BytesIO()
    data.writelines(upload.parts.order_by("id").values_list("data", flat=True).iterator(1))
    return read_table(data.getvalue(), upload.file_name, upload.choices.sheet)


def _guess(upload: Import, table: Table, scale: Scale | None) -> Mapping:
    judges = list(upload.rubric.judges.values_list("name", flat=True)) if upload.rubric else []
    mapping = guess_mapping(table, scale, judges)
    if upload.judge and len(mapping.judges) == 1 and mapping.judges[0].name not in judges:
        return replace(mapping, judges=(replace(mapping.judges[0], name=upload.judge.name),))
    return mapping


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise Refused(str(error)) from error
