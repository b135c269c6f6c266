from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from calibration.probes import asking, files, planning, reading, services
from calibration.probes.forms import ProbeForm, VerdictsForm
from calibration.probes.kinds import DESIGNS, MOST_ROWS, kinds_for
from calibration.probes.models import Mark, Probe, ProbeKind
from calibration.records.discretion import require_figures
from calibration.records.forms import ResumeForm
from calibration.records.models import Record
from calibration.records.views import record_at
from labelling.exposure.door import Door
from registry.errors import Refused
from registry.jobs.services import PAGE_PATIENCE, wait_for
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, form_page, page, paginate, posted


def _probe_at(request: PageRequest, slug: str, number: int, probe: int) -> tuple[Probe, Door]:
    record, door = record_at(request, slug, number)
    return get_object_or_404(record.probes, number=probe), door


def _form(data: Any, record: Record, kind: str) -> ProbeForm:
    if kind not in kinds_for(record.calibration.scale):
        raise Http404
    return ProbeForm(data, record, kind)


@page(Can.EDIT)
def new_probe(request: PageRequest, slug: str, number: int, kind: str) -> HttpResponse:
    record, _ = record_at(request, slug, number)
    form = _form(posted(request), record, kind)
    return form_page(
        request,
        form,
        lambda cap=None, **options: services.start_probe(request.actor, record, form.asked(), cap),
        "probes/new.html",
        calibration=record.calibration,
        kind=ProbeKind(kind),
        design=DESIGNS[kind],
        action="Start the probe",
        cancel=record.get_absolute_url(),
    )


@page(Can.EDIT)
def estimate(request: PageRequest, slug: str, number: int, kind: str) -> HttpResponse:
    """Answers the form that starts a probe, with a part of a page."""
    record, door = record_at(request, slug, number)
    form, context = _form(request.GET, record, kind), {"calibration": record.calibration, "most": MOST_ROWS}
    try:
        context["plan"] = form.is_valid() and planning.plan(door, record, form.asked())
    except Refused as refusal:
        context["refusal"] = str(refusal)
    return render(request, "probes/estimate.html", context)


@page(Can.READ)
def probe_page(request: PageRequest, slug: str, number: int, probe: int) -> HttpResponse:
    found, door = _probe_at(request, slug, number, probe)
    wait_for(job := services.job_of(found), PAGE_PATIENCE)
    context = {"probe": found, "calibration": found.record.calibration, "design": DESIGNS[found.kind], "job": job}
    require_figures(door.actor, found.record.calibration)
    if not hasattr(found, "result"):
        context["form"] = ResumeForm(initial={"cap": job.given.get("cap")}) if job else VerdictsForm()
        if job and job.is_open and found.run and not found.is_external:
            context["total"] = len(asking.calls_of(found))
        return render(request, "probes/pending.html", context | {"both_orders": files.needs_both_orders(found)})
    admitted, mark = reading.rows_of(door, found), request.GET.get("mark", "")
    chosen = admitted.filter(mark=mark) if mark in Mark.values else admitted.exclude(mark=Mark.HELD)
    variant = DESIGNS[found.kind].variants.get(name := request.GET.get("variant", ""))
    shown = paginate(request, reading.flipped_by(chosen, name) if variant else chosen)
    context |= {
        "lines": reading.lines(found),
        "page": shown,
        "rows": reading.with_details(door, found, shown),
        "mark": mark,
        "variant": variant,
        "marks": [each for each in Mark if found.result.rows.filter(mark=each).exists()],
        "withheld": found.result.rows.count() - admitted.count(),
    }
    return render(request, "probes/probe.html", context)


@button(Can.EDIT)
def resume(request: PageRequest, slug: str, number: int, probe: int) -> HttpResponse:
    found, _ = _probe_at(request, slug, number, probe)
    if not (form := ResumeForm(request.POST)).is_valid():
        raise Refused(f"Spending cap: {form.errors['cap'][0]}")
    services.resume_probe(request.actor, found, **form.cleaned_data)
    return redirect(found)


@button(Can.EDIT)
def verdicts(request: PageRequest, slug: str, number: int, probe: int) -> HttpResponse:
    found, _ = _probe_at(request, slug, number, probe)
    if not (form := VerdictsForm(request.POST, request.FILES)).is_valid():
        raise Refused("Choose the file that holds the judge's verdicts.")
    file = form.cleaned_data["file"]
    services.return_verdicts(request.actor, found, file.name, file.read(files.MOST_BYTES + 1))
    return redirect(found)


@page(Can.READ)
def download(request: PageRequest, slug: str, number: int, probe: int, kind: str) -> HttpResponse:
    found, door = _probe_at(request, slug, number, probe)
    if kind not in files.FORMATS or not found.is_external:
        raise Http404
    require_figures(door.actor, found.record.calibration)
    return files.download(door, found, kind)
