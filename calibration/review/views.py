from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from calibration.records import display, reading
from calibration.records.discretion import require_figures
from calibration.records.models import DISAGREEMENTS, Calibration
from calibration.records.views import record_at, row_page
from calibration.review import causes, choosing, comparing, reruns, suggesting
from calibration.review.explaining import reading_of
from calibration.review.forms import AcceptForm, CauseForm, GroupCauseForm, SuggestionForm
from calibration.review.grouping import grouped
from labelling.exposure.door import Door
from registry.errors import Refused
from registry.jobs.services import PAGE_PATIENCE, wait_for
from registry.judges.method import Basis
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, form_page, page, paginate, posted

_OFFERED_PER_PAGE = 20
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
        "groups": [
            (group, GroupCauseForm(None, record.calibration, auto_id=f"group{at}_%s"))
            for at, group in enumerate(grouped(rows))
        ],
        "reading": found,
        "first": next((row for row in rows if not row.cause), None),
        "unexplained": next((row for row in rows if row.needs), None),
        "withheld": len(found.rows) - len(rows),
        "remedies": causes.remedies_for([row.cause for row in rows if row.cause]),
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
    calibration = record.calibration
    rows = [int(pk) for pk in request.POST.getlist("row") if pk.isdecimal() and len(pk) < 19]

    def save(**data: Any) -> str:
        causes.give_cause(request.actor, record, rows, **data)
        return calibration.url("disagreements")

    form = GroupCauseForm(request.POST, calibration)
    return form_page(request, form, save, "review/group_cause.html", calibration=calibration, rows=rows)


@button(Can.EDIT)
def rerun(request: PageRequest, slug: str, number: int, pk: int) -> HttpResponse:
    record, door = record_at(request, slug, number)
    row = get_object_or_404(reading.rows_of(door, record), pk=pk, kind__in=DISAGREEMENTS)
    form = CauseForm(request.POST, record.calibration, causes.causes_of(record, [row]).get(pk))
    if "note" not in request.POST or not form.has_changed():
        return redirect(reruns.start_rerun(request.actor, record, row))

    # The button shares the cause's form, and what was typed there must not be lost.
    def save(**data: Any) -> Any:
        causes.give_cause(request.actor, record, [pk], **data)
        return reruns.start_rerun(request.actor, record, row)

    return form_page(request, form, save, "records/row.html", **row_page(record, door, pk))


@page(Can.EDIT)
def suggest(request: PageRequest, slug: str, number: int) -> HttpResponse:
    record, _ = record_at(request, slug, number)
    if not request.actor.team.connections.filter(archived=False).exists():
        messages.info(request, "Drafting a fix takes a model. Connect one first.")
        return redirect(request.project.url("connections"))
    calibration = record.calibration

    def ask(**data: Any) -> str:
        return calibration.url("suggestion", suggesting.ask_for_suggestion(request.actor, record, **data).pk)

    return form_page(
        request,
        SuggestionForm(posted(request), calibration),
        ask,
        "review/suggest.html",
        calibration=calibration,
        most=suggesting.MOST_ROWS,
        outdated=suggesting.is_outdated(record),
    )


@page(Can.EDIT)
def suggestion(request: PageRequest, slug: str, number: int, pk: int) -> HttpResponse:
    record, _ = record_at(request, slug, number)
    wait_for(get_object_or_404(record.suggestions, pk=pk).job, PAGE_PATIENCE)
    calibration, found = record.calibration, get_object_or_404(record.suggestions, pk=pk)
    if not found.draft:
        return render(request, "review/drafting.html", {"calibration": calibration, "job": found.job})

    def accept(**data: Any) -> str:
        version = suggesting.accept_suggestion(request.actor, found, **data)
        if version.method.basis in (Basis.EXTERNAL, Basis.PROMPT):
            messages.success(request, "The rubric is changed. This judge has a prompt of its own: change that too.")
            return request.project.url("edit-judge", slug)
        messages.success(request, f"Version {version.number} reads the new wording. Measure it like any other.")
        return request.project.url("calibrate", slug)

    return form_page(
        request,
        AcceptForm(posted(request), initial=found.draft),
        accept,
        "review/suggestion.html",
        calibration=calibration,
        draft=found.draft,
        changes=suggesting.changes_of(found),
        outdated=suggesting.is_outdated(record),
    )


@page(Can.READ)
def compare(request: PageRequest) -> HttpResponse:
    chosen: list[Calibration] = []
    context: dict[str, Any] = {}
    try:
        chosen = choosing.calibrations_named(request.actor, request.project, request.GET.getlist("c"))
        if len(chosen) == 2:
            context["comparison"] = found = comparing.compare(*chosen)
            record, door = chosen[1].record, Door(request.actor, chosen[1].judge.rubric)
            for name in ("fixed", "broken"):
                rows = reading.rows_of(door, record).filter(pk__in=getattr(found, name)[:_CHANGED_ROWS_SHOWN])
                context[name] = reading.with_details(door, record, rows)
    except Refused as refusal:
        context["problem"] = str(refusal)
    table = display.side_by_side(chosen) if len(chosen) > 1 else []
    others = paginate(request, choosing.other_ids(request.project, chosen), _OFFERED_PER_PAGE)
    context |= {
        "chosen": chosen,
        "calibration": chosen[-1] if chosen else None,
        "figures": [label for label, _ in table],
        "table": [(each, [(label, lines[at]) for label, lines in table]) for at, each in enumerate(chosen)],
        "same_rows": len({(each.set_version.rows_digest, each.split) for each in chosen}) <= 1,
        "page": others,
        "offered": choosing.offers([*(each.pk for each in chosen), *others]),
    }
    return render(request, "review/compare.html", context)
