from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from calibration.production.forms import Ids, mask_field, set_field
from calibration.production.models import DriftCheck
from calibration.production.pages import asked_version, cleaned, through_window
from calibration.production.private import finds
from calibration.production.streams import approval_of, stream_of
from calibration.production.trends import drifting
from calibration.production.trends.charts import rate_chart
from calibration.production.trends.rates import rates_of
from calibration.production.window import Window
from registry.judges.models import Judge
from registry.teams.roles import Can
from registry.web.forms import PageForm
from registry.web.pages import PageRequest, button, go_back, page


class PickForm(PageForm):
    ids = Ids()
    mask = mask_field(initial=True)

    def __init__(self, data: Any, judge: Judge) -> None:
        super().__init__(data)
        self.fields["target"] = set_field(judge)


@page(Can.READ)
@through_window
def monitor(request: PageRequest, window: Window) -> HttpResponse:
    judge, version = window.judge, asked_version(request, window.judge)
    rates, drift = rates_of(request.actor, version), DriftCheck.objects.filter(version=version).first()
    context = {
        "judge": judge,
        "version": version,
        "versions": judge.versions.order_by("-number"),
        "has_rows": version.day_counts.exists(),
        "approval": approval_of(version),
        "stream": stream_of(judge),
        "rates": rates,
        "chart": rate_chart(rates),
        "audits": version.audits.order_by("-number")[:12],
        "drift": drift,
        "unfamiliar": [(row, finds([row.fields, row.slices])) for row in drifting.unfamiliar_rows(window, drift)],
        "form": PickForm(None, judge),
    }
    return render(request, "production/monitor.html", context)


@button(Can.EDIT)
@through_window
def check_drift(request: PageRequest, window: Window) -> HttpResponse:
    return redirect(drifting.start_check(request.actor, asked_version(request, window.judge)))


@button(Can.EDIT)
@through_window
def pick(request: PageRequest, window: Window) -> HttpResponse:
    data = cleaned(PickForm(request.POST, window.judge))
    added = drifting.pick_rows(request.actor, asked_version(request, window.judge), **data)
    messages.success(request, f"Rows that now wait for labels in {data['target']}: {len(added)}.")
    return go_back(request)
