from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from calibration.records import display, reading
from calibration.records.discretion import require_figures
from calibration.records.models import DISAGREEMENTS, Calibration
from calibration.records.services import with_pins
from calibration.records.views import record_at, row_page
from calibration.review import causes, comparing, reruns, suggesting
from calibration.review.explaining import reading_of
from calibration.review.forms import AcceptForm, CauseForm, SuggestionForm
from calibration.review.grouping import grouped
from labelling.exposure.door import Door
from registry.errors import Refused
from registry.teams.models import Membership, Project
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, form_page, go_back, page, posted

MOST_COMPARED = 12
_CHANGED_ROWS_SHOWN = 20


@page(Can.READ)
def disagreements(request: PageRequest, slug: str, number: int) -> HttpResponse:
    record, door = record_at(request, slug, number)
    require_figures(request.actor, record.calibration)
    found = reading_of(record)
    rows = reading.with_details(
        door, record, reading.rows_of(door, record).filter(pk__in=[row.pk for row in found.rows])
    )
    for row in rows:
        row.cause, row.needs = found.causes.get(row.pk), found.unexplained.get(row.pk)
    context = {
        "calibration": record.calibration,
        "groups": grouped(rows),
        "reading": found,
        "first": next((row for row in rows if not row.cause), None),
        "unexplained": next((row for row in rows if row.needs), None),
        "withheld": len(found.rows) - len(rows),
        "remedies": causes.remedies_for([row.cause for row in rows if row.cause]),
        "kinds": CauseForm.base_fields["kind"].choices,  # type: ignore[attr-defined]
    }
    return render(request, "review/disagreements.html", context)


@page(Can.EDIT)
def cause(request: PageRequest, slug: str, number: int, pk: int) -> HttpResponse:
    """Takes the form on a row's page, and moves on to the next row that has no cause."""
    record, door = record_at(request, slug, number)
    calibration, context = record.calibration, row_page(record, door, pk)

    def save(**data: Any) -> str:
        causes.give_cause(request.actor, record, [pk], **data)
        unread = [row.pk for row in reading_of(record).unread]
        if following := reading.rows_of(door, record).filter(pk__in=unread).values_list("pk", flat=True):
            return calibration.url("record-row", next((each for each in following if each > pk), following[0]))
        return calibration.url("disagreements")

    if request.method != "POST":
        return redirect(calibration.url("record-row", pk))
    return form_page(request, CauseForm(request.POST, calibration), save, "records/row.html", **context)


@button(Can.EDIT)
def group_cause(request: PageRequest, slug: str, number: int) -> HttpResponse:
    record, _ = record_at(request, slug, number)
    if not (form := CauseForm(request.POST, record.calibration)).is_valid():
        raise Refused(f"Choose a cause, with a note of at most {causes.LONGEST_NOTE:,} characters.")
    rows = [int(pk) for pk in request.POST.getlist("row") if pk.isdecimal() and len(pk) < 19]
    causes.give_cause(request.actor, record, rows, **form.cleaned_data)
    return go_back(request)


@button(Can.EDIT)
def rerun(request: PageRequest, slug: str, number: int, pk: int) -> HttpResponse:
    record, door = record_at(request, slug, number)
    row = get_object_or_404(reading.rows_of(door, record), pk=pk, kind__in=DISAGREEMENTS)
    return redirect(reruns.start_rerun(request.actor, record, row))


@page(Can.EDIT)
def suggest(request: PageRequest, slug: str, number: int) -> HttpResponse:
    record, _ = record_at(request, slug, number)
    if not request.actor.team.connections.filter(archived=False).exists():
        messages.info(request, "Drafting a fix takes a model. Connect one first.")
        return redirect(request.project.url("connections"))
    return form_page(
        request,
        SuggestionForm(posted(request), record.calibration),
        lambda **data: suggesting.ask_for_suggestion(request.actor, record, **data).job,
        title="Suggest a fix",
        lead=f"A model is sent up to {suggesting.MOST_ROWS} development disagreements, and drafts one change.",
        action="Draft a change",
        tab="judges",
    )


@page(Can.EDIT)
def suggestion(request: PageRequest, slug: str, number: int, pk: int) -> HttpResponse:
    record, _ = record_at(request, slug, number)
    found = get_object_or_404(record.suggestions.exclude(draft_json=""), pk=pk)

    def accept(**data: Any) -> str:
        version = suggesting.accept_suggestion(request.actor, found, **data)
        messages.success(request, f"Version {version.number} reads the new wording. Measure it like any other.")
        return request.project.url("calibrate", slug)

    return form_page(
        request,
        AcceptForm(posted(request), initial=found.draft),
        accept,
        "review/suggestion.html",
        calibration=record.calibration,
        draft=found.draft,
        before=suggesting.parts_of(record.calibration.judge_version.rubric_version.wording)[found.draft["part"]],
    )


def calibrations_named(actor: Membership, project: Project, names: list[str]) -> list[Calibration]:
    """Complete calibrations given as `judge:number`, the earliest first."""
    if len(names) > MOST_COMPARED:
        raise Refused(f"Compare at most {MOST_COMPARED} calibrations at once.", "c")
    complete, found = with_pins(Calibration.objects.filter(judge__project=project, record__isnull=False)), set()
    for name in names:
        slug, _, number = name.rpartition(":")
        if not (
            number.isdecimal()
            and len(number) < 10
            and (each := complete.filter(judge__slug=slug, number=number).first())
        ):
            raise Refused(f"There is no complete calibration “{name}”. Name one as judge:number.", "c")
        found.add(each)
    require_figures(actor, *found)
    return sorted(found, key=lambda each: each.pk)


@page(Can.READ)
def compare(request: PageRequest) -> HttpResponse:
    context: dict[str, Any] = {}
    try:
        context["chosen"] = chosen = calibrations_named(request.actor, request.project, request.GET.getlist("c"))
        if len(chosen) == 2:
            context["comparison"] = found = comparing.compare(*chosen)
            record, door = chosen[1].record, Door(request.actor, chosen[1].judge.rubric)
            for name in ("fixed", "broken"):
                rows = reading.rows_of(door, record).filter(pk__in=getattr(found, name)[:_CHANGED_ROWS_SHOWN])
                context[name] = reading.with_details(door, record, rows)
    except Refused as refusal:
        context |= {"problem": str(refusal), "chosen": (chosen := [])}
    offered = Calibration.objects.filter(judge__project=request.project, record__isnull=False)
    offered = offered.filter(judge__rubric=chosen[0].judge.rubric_id) if chosen else offered
    context |= {
        "calibration": chosen[-1] if chosen else None,
        "offered": with_pins(offered).order_by("-id")[:30],
        "table": display.side_by_side(chosen),
        "same_rows": len({(each.set_version.rows_digest, each.split) for each in chosen}) <= 1,
    }
    return render(request, "review/compare.html", context)
