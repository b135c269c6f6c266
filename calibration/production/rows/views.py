from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from calibration.production.copying import edit_row
from calibration.production.erasing import erase_row
from calibration.production.flags.raising import flag_row
from calibration.production.forms import EditForm
from calibration.production.models import WAITING, Copy, ProductionRow
from calibration.production.pages import address, through_window
from calibration.production.rows import files, judging, reviewing
from calibration.production.rows.forms import FileForm
from calibration.production.streams import approval_of, stream_of
from calibration.production.window import Window
from labelling.queue.keys import places
from registry.errors import Refused
from registry.teams.access import require
from registry.teams.roles import Can
from registry.web.pages import PageRequest, asked_number, button, form_page, go_back, page, paginate, posted


@page(Can.ENTER)
@require_safe
@through_window
def rows(request: PageRequest, window: Window) -> HttpResponse:
    judge, found = window.judge, reviewing.RowFilter(request.GET, reviewing.newest_first(window))
    shown = paginate(request, found.qs if found.is_valid() else found.qs.none())
    context = {
        "judge": judge,
        "filter": found.form,
        "page": shown,
        "rows": window.show(shown),
        "labels": judge.versions.get(number=judge.live).scale.labels,
        "waiting": ProductionRow.objects.filter(version__judge=judge, outcome=WAITING).count(),
        "last_job": request.project.jobs.filter(kind=judging.JUDGE_JOB, target__in=judge.versions.values("pk")).last(),
        "keep_days": stream_of(judge).keep_days,
    }
    return render(request, "production/rows.html", context)


@page(Can.REVIEW)
@through_window
def review(request: PageRequest, window: Window) -> HttpResponse:
    if first := reviewing.queue(window).first():
        return redirect(f"{first.get_absolute_url()}?queue=1")
    return render(request, "production/reviewed.html", {"judge": window.judge})


@page(Can.ENTER)
@through_window
def row(request: PageRequest, window: Window, pk: int) -> HttpResponse:
    if request.method == "POST":
        require(request.actor, Can.REVIEW)
    shown, refusal, in_queue = get_object_or_404(window.rows(), pk=pk), None, "queue" in request.GET
    window.show([shown])
    if request.method == "POST":
        try:
            _answer(request, shown)
            return redirect(address(window.judge, "review-production") if in_queue else _following(window, shown))
        except Refused as error:
            refusal = error
    approval = approval_of(shown.version)
    scope = approval.scope if approval else {}
    criteria = shown.version.rubric_version.wording.criteria
    context = {
        "judge": window.judge,
        "row": shown,
        "version": shown.version.rubric_version,
        "refusal": refusal,
        "left": reviewing.queue(window).count() if in_queue else 0,
        "choices": _choices(shown),
        "flags": window.flags().filter(row=shown),
        "own": shown.reviews.filter(member=request.actor).first(),
        "to_person": scope.get("to_person"),
        "rules": [each for each in criteria if each.key in scope.get("person_checks", ())],
    }
    return render(request, "production/row.html", context)


def _answer(request: PageRequest, shown: ProductionRow) -> None:
    if (opinion := request.POST.get("do", "")) == "flag":
        flag_row(request.actor, shown, request.POST.get("label", ""), request.POST.get("why", ""))
        messages.success(request, "Flagged. You can follow it under Flags.")
    else:
        reviewing.review(request.actor, shown, opinion)


def _following(window: Window, shown: ProductionRow) -> Any:
    """The next row down the list."""
    return reviewing.newest_first(window).filter(pk__lt=shown.pk).first() or address(window.judge, "production-rows")


def _choices(shown: ProductionRow) -> list[Any]:
    """The labels that a flag can give. Their keys are digits, since the letters are taken."""
    others = [each for each in places(shown.version.rubric_version) if each.value != shown.value]
    return [
        each if each.key.isdigit() else each._replace(key=str(place) if place < 10 and each.key else "")
        for place, each in enumerate(others, 1)
    ]


@page(Can.EDIT)
@through_window
def edit(request: PageRequest, window: Window, pk: int) -> HttpResponse:
    """Shows no verdict, so its user can still label the row blind."""
    shown, back = get_object_or_404(window.rows(), pk=pk), request.GET.get("back", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
        back = address(window.judge, "monitor")

    def save(**data: Any) -> str:
        edit_row(request.actor, shown, **data)
        return back

    form = EditForm(posted(request), shown)
    copy = Copy.objects.filter(rubric=window.rubric, fingerprint=shown.fingerprint).first()
    return form_page(request, form, save, "production/edit.html", title="Edit out private data", cancel=back, copy=copy)


@button(Can.MANAGE)
@through_window
def erase(request: PageRequest, window: Window, pk: int) -> HttpResponse:
    erased = erase_row(request.actor, get_object_or_404(window.rows(), pk=pk))
    messages.success(request, f"The text is erased, with its reasoning and its flags' reasons (rows: {erased:,}).")
    return go_back(request)


@page(Can.EDIT)
@through_window
def send(request: PageRequest, window: Window) -> HttpResponse:
    judge = window.judge
    imports = request.project.jobs.filter(kind=files.FILE_JOB, state="done")
    return form_page(
        request,
        FileForm(posted(request), request.FILES or None, judge),
        lambda **data: files.start_import(request.actor, **data),
        "production/send.html",
        judge=judge,
        imported=imports.filter(pk=asked_number(request, "imported") or 0).first(),
        endpoint=f"{settings.PUBLIC_URL}/api/v1{address(judge, 'production-rows')}",
    )


@button(Can.EDIT)
@through_window
def judge_waiting(request: PageRequest, window: Window) -> HttpResponse:
    return redirect(judging.resume_judging(request.actor, window.judge)[0])
