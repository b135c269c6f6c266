from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from calibration.production.audits import services
from calibration.production.forms import bounded
from calibration.production.pages import address, asked_version, through_window
from calibration.production.private import finds
from calibration.production.streams import stream_of
from calibration.production.trends.rates import audit_point
from calibration.production.window import Window
from registry.teams.roles import Can
from registry.web.forms import PageForm
from registry.web.pages import PageRequest, button, form_page, page, paginate, posted


class DrawForm(PageForm):
    advanced = ("seed",)

    size = bounded("audit_size", "Rows to draw", help_text="A rate worth quoting takes 100 to 200.")
    days = forms.IntegerField(label="From the last so many days", initial=services.USUAL_DAYS)
    seed = forms.IntegerField(
        required=False, min_value=0, max_value=services.LARGEST_SEED, help_text="By default, a random one. It is kept."
    )


@page(Can.EDIT)
@through_window
def new_audit(request: PageRequest, window: Window) -> HttpResponse:
    version = asked_version(request, window.judge)
    return form_page(
        request,
        DrawForm(posted(request), initial={"size": stream_of(window.judge).audit_size}),
        lambda **data: services.draw(request.actor, version, **data),
        title=f"Audit {version}",
        lead="People label a random sample blind, for the true pass rate. A missed bar makes the approval stale.",
        action="Draw the sample",
        cancel=address(window.judge, "monitor"),
        tab="production",
    )


@page(Can.READ)
@through_window
def audit(request: PageRequest, window: Window, number: int) -> HttpResponse:
    found = get_object_or_404(window.judge.audits, number=number)
    rows: list[Any] = list(services.rows_to_check(found).filter(pk__in=window.rows()))
    for row in rows:
        row.finds = finds([row.fields, row.slices])
    context = {
        "judge": window.judge,
        "audit": found,
        "page": paginate(request, sorted(rows, key=lambda row: not row.finds)),
        "private": sum(bool(row.finds) for row in rows),
        "progress": services.progress_of(window, found),
        "point": audit_point(window, found),
        "calibrations": services.calibrations_of(found),
        "bars": services.approved_bars(found.version),
    }
    return render(request, "production/audit.html", context)


@button(Can.EDIT)
@through_window
def release(request: PageRequest, window: Window, number: int) -> HttpResponse:
    found = get_object_or_404(window.judge.audits, number=number)
    services.release(request.actor, found, "mask" in request.POST)
    return redirect(found)


@button(Can.EDIT)
@through_window
def calibrate(request: PageRequest, window: Window, number: int) -> HttpResponse:
    return redirect(services.calibrate(request.actor, get_object_or_404(window.judge.audits, number=number))[0])
