"""The steps after the upload. Only the person who uploaded a file sees them."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from calibration.imports import services
from calibration.imports.forms import ColumnsForm, ConfirmForm, SheetForm
from calibration.imports.models import Import
from registry.jobs.models import Job
from registry.jobs.services import PAGE_PATIENCE, wait_for
from registry.teams.access import require
from registry.teams.roles import Can
from registry.web.pages import PageRequest, form_page, paginate, posted


def _mine(request: PageRequest) -> Any:
    own = Import.objects.filter(actor__user=request.user, actor__is_active=True)
    return own.select_related("project__team", "actor__team", "actor__user", "job", "set")


def _upload_at(request: PageRequest, pk: int) -> Import:
    upload = get_object_or_404(_mine(request), pk=pk)
    request.actor, request.project = upload.actor, upload.project
    require(request.actor, Can.EDIT)
    return upload


def imports(request: PageRequest) -> HttpResponse:
    return render(request, "imports/list.html", {"page": paginate(request, _mine(request).order_by("-id"))})


def current_step(request: PageRequest, pk: int) -> HttpResponse:
    wait_for(_upload_at(request, pk).job, PAGE_PATIENCE)
    upload = _upload_at(request, pk)
    job = upload.job
    if job and upload.step == Import.Step.DONE:
        messages.success(request, _outcome(upload))
        return redirect(job.result["page"])
    if not job or job.state != Job.State.DONE or not upload.is_open:
        return render(request, "imports/progress.html", {"upload": upload, "job": job})
    if upload.step == Import.Step.COLUMNS:
        return redirect("admin:import-columns", pk)

    def confirm(**decided: Any) -> Import:
        services.confirm_import(request.actor, upload, **decided)
        return upload

    form, problems = ConfirmForm(posted(request), upload), _alike(upload.preview["problems"])
    return form_page(request, form, confirm, "imports/preview.html", upload=upload, problems=problems)


def _alike(problems: list[dict[str, Any]]) -> list[tuple[str, str, list[int]]]:
    """Each column and message once, with its rows."""
    rows = defaultdict(list)
    for problem in problems:
        rows[problem["column"], problem["message"]].append(problem["row"])
    return [(column, message, numbers) for (column, message), numbers in rows.items()]


def _outcome(upload: Import) -> str:
    counts = upload.preview["counts"] | {"changes": sum(upload.preview["changes"].values())}
    words = {
        "new_entries": "new rows",
        "updated_entries": "updated rows",
        "labels": "labels",
        "adjudications": "adjudicated labels",
        "verdicts": "verdicts",
        "changes": "superseded",
    }
    added = ", ".join(f"{noun}: {counts[name]:,}" for name, noun in words.items() if counts[name])
    return f"Imported {upload} ({added})." if added else f"{upload} held nothing new, so nothing has changed."


def columns(request: PageRequest, pk: int) -> HttpResponse:
    upload = _upload_at(request, pk)
    if not upload.is_open or not upload.survey:
        return redirect(upload)
    if "columns" not in upload.survey or "sheet" in request.GET:
        return _sheet(request, upload)

    def preview(choices: Any) -> Import:
        services.preview_import(request.actor, upload, choices)
        return upload

    names = [*upload.project.judges.filter(rubric=upload.rubric_id or 0), *upload.project.team.raters.filter(user=None)]
    form = ColumnsForm(posted(request), upload)
    return form_page(request, form, preview, "imports/columns.html", upload=upload, names=names)


def _sheet(request: PageRequest, upload: Import) -> HttpResponse:
    def read(sheet: str) -> Import:
        services.choose_sheet(request.actor, upload, sheet)
        return upload

    return form_page(request, SheetForm(posted(request), upload), read, "imports/sheet.html", upload=upload)


@require_POST
def cancel(request: PageRequest, pk: int) -> HttpResponse:
    upload = _upload_at(request, pk)
    services.cancel_import(request.actor, upload)
    if upload.step == Import.Step.DONE:
        return redirect(upload)
    messages.info(request, "The import is cancelled. Nothing has changed.")
    return redirect(upload.set or upload.project)
