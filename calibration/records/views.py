from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from calibration.records import display, reading, recalibrating, services, starting
from calibration.records.discretion import blinded_chain, discreet_result, require_figures
from calibration.records.forms import CalibrationForm, ResumeForm
from calibration.records.models import DISAGREEMENTS, Calibration, Record
from calibration.records.shape import shape_of
from calibration.runs.costs import totals
from calibration.stats.remarks import remarks
from labelling.exposure.door import Door
from registry.errors import Refused
from registry.history.versions import newest
from registry.jobs.services import PAGE_PATIENCE, wait_for
from registry.judges.views import judge_at
from registry.teams.models import Project
from registry.teams.roles import Can
from registry.web.forms import PageForm
from registry.web.pages import PageRequest, button, form_page, page, paginate, posted

ROWS_ON_RECORD = 10


def calibration_at(request: PageRequest, slug: str, number: int) -> Calibration:
    return get_object_or_404(services.with_pins(judge_at(request, slug).calibrations.all()), number=number)


def record_at(request: PageRequest, slug: str, number: int) -> tuple[Record, Door]:
    calibration = calibration_at(request, slug, number)
    found = get_object_or_404(Record.objects.defer("result_json"), calibration=calibration)
    found.calibration = calibration
    return found, Door(request.actor, calibration.judge.rubric)


@page(Can.EDIT)
def calibrate(request: PageRequest, slug: str) -> HttpResponse:
    judge = judge_at(request, slug)
    if not judge.rubric.sets.filter(archived=False, entries__isnull=False).exists():
        messages.info(request, "A judge is measured on labelled rows. Import some first.")
        return redirect(judge)
    return form_page(
        request,
        CalibrationForm(posted(request), judge, request.GET),
        lambda **data: starting.calibrate(request.actor, **data),
        "records/calibrate.html",
        judge=judge,
        version=newest(judge.versions),
        title=f"Calibrate {judge}",
        cancel=judge.get_absolute_url(),
        action="Fix the bar and measure" if newest(judge.versions).is_external else "Fix the bar and run",
    )


@page(Can.READ)
def calibration(request: PageRequest, slug: str, number: int) -> HttpResponse:
    found = calibration_at(request, slug, number)
    if not hasattr(found, "record"):
        wait_for(job := services.job_of(found), PAGE_PATIENCE)
        if not hasattr(found := calibration_at(request, slug, number), "record"):
            form = ResumeForm(initial={"cap": job and job.given.get("cap")})
            context = {"calibration": found, "job": job, "form": form, "usage": totals(found.run.verdicts.all())}
            return render(request, "records/pending.html", context)
    return render(request, "records/record.html", _record_page(found, Door(request.actor, found.judge.rubric)))


def _record_page(found: Calibration, door: Door) -> dict[str, Any]:
    require_figures(door.actor, found)
    record = found.record
    result, figures = discreet_result(door, record), record.result["figures"]
    open_rows = reading.rows_of(door, record).filter(kind__in=DISAGREEMENTS)
    disagreements = figures["compared"]["value"] - figures["agreement"].get("count", 0)
    pairs = {" and ".join(pair["raters"]): pair for pair in result.get("rater_pairs", [])}
    return {
        "calibration": found,
        "record": record,
        "previous": found.judge.calibrations.filter(
            number__lt=found.number, split=found.split, record__isnull=False
        ).aggregate(last=Max("number"))["last"],
        "links": blinded_chain(door.actor, found),
        "remarks": remarks(found.scale, result),
        "shape": shape_of(record, result),
        "errors": display.lines(found, result, display.ERRORS),
        "people": display.lines(found, result, display.PEOPLE),
        "coverage": display.lines(found, result, display.COVERAGE),
        "matrix": display.matrix(found.scale, result),
        "conditions": display.conditions(record.assessment),
        "raters": display.pair_lines(result.get("raters", {})),
        "rater_pairs": display.pair_lines(pairs),
        "provenance": display.provenance(found),
        "disagreements": disagreements,
        "withheld": disagreements - open_rows.count(),
        "rows": reading.with_details(door, record, open_rows[:ROWS_ON_RECORD]),
    }


@page(Can.READ)
def rows(request: PageRequest, slug: str, number: int) -> HttpResponse:
    record, door = record_at(request, slug, number)
    admitted = reading.rows_of(door, record)
    chosen = reading.RowFilter(request.GET, admitted)
    shown = paginate(request, chosen.qs)
    context = {
        "calibration": record.calibration,
        "page": shown,
        "rows": reading.with_details(door, record, shown),
        "filter": chosen.form,
        "labels": record.calibration.scale.labels,
        "withheld": record.rows.count() - admitted.count(),
    }
    return render(request, "records/rows.html", context)


@page(Can.READ)
def row(request: PageRequest, slug: str, number: int, pk: int) -> HttpResponse:
    return render(request, "records/row.html", row_page(*record_at(request, slug, number), pk))


def row_page(record: Record, door: Door, pk: int) -> dict[str, Any]:
    admitted = reading.rows_of(door, record)
    (shown,) = reading.with_details(door, record, [get_object_or_404(admitted, pk=pk)])
    alike = admitted.filter(kind__in=DISAGREEMENTS if shown.kind in DISAGREEMENTS else [shown.kind])
    neighbours = alike.prefetch_related(None).values_list("pk", flat=True)
    return {
        "calibration": record.calibration,
        "row": shown,
        "kind": record.calibration.worded(reading.KINDS[shown.kind].one),
        "previous": neighbours.filter(pk__lt=pk).last(),
        "next": neighbours.filter(pk__gt=pk).first(),
    }


@button(Can.EDIT)
def resume(request: PageRequest, slug: str, number: int) -> HttpResponse:
    found = calibration_at(request, slug, number)
    if not (form := ResumeForm(request.POST)).is_valid():
        raise Refused(f"Spending cap: {form.errors['cap'][0]}")
    services.resume(request.actor, found, **form.cleaned_data)
    return redirect(found)


@button(Can.EDIT)
def retry_errors(request: PageRequest, slug: str, number: int) -> HttpResponse:
    return redirect(services.retry_errors(request.actor, calibration_at(request, slug, number)))


@page(Can.EDIT)
def estimate(request: PageRequest, slug: str) -> HttpResponse:
    """Answers the form that starts a calibration, with a part of a page."""
    form = CalibrationForm(request.GET, judge_at(request, slug), {})
    form.is_valid()
    chosen: list[Any] = [form.cleaned_data.get(name) for name in ("version", "set", "split", "reference")]
    version, rows, split, reference = chosen
    expected = version and rows and split and starting.expected(version, rows, split, reference)
    return render(request, "records/estimate.html", {"expected": expected})


@page(Can.EDIT)
def recalibrate(request: PageRequest) -> HttpResponse:
    model = request.GET.get("model", "")
    listed = recalibrating.last_calibrations(request.actor, None if model else request.project, model)

    def start() -> Project:
        chosen = [last for last in listed if str(last.pk) in request.POST.getlist("last")]
        messages.success(request, f"Calibrations started: {len(recalibrating.repeat_all(request.actor, chosen))}.")
        return request.project

    return form_page(
        request,
        PageForm(posted(request)),
        start,
        "records/recalibrate.html",
        repeats=[recalibrating.with_estimate(last) for last in listed],
        model=model,
        models=sorted(
            {last.judge_version.method.model for last in recalibrating.last_calibrations(request.actor)} - {""}
        ),
    )
