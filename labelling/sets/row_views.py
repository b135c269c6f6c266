"""Changing a set's rows by hand, and comparing its versions."""

import secrets
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labelling.exposure.door import Door
from labelling.sets import comparing, editing, reading, splitting
from labelling.sets.forms import DrawForm, ItemForm
from labelling.sets.views import set_at
from registry.errors import Refused
from registry.teams.roles import Can
from registry.web.pages import PageRequest, asked_number, button, form_page, go_back, page, paginate, posted


@page(Can.EDIT)
def add_item(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)

    def save(**data: Any) -> str:
        entry = editing.add_item(request.actor, found, **data)
        messages.success(request, f"Added to the {entry.split} split. Add another, or go back to the set.")
        return request.path

    form = ItemForm(posted(request), found)
    return form_page(
        request,
        form,
        save,
        title=f"Add a row to {found}",
        action="Add the row",
        cancel=found.get_absolute_url(),
        tab="sets",
    )


@page(Can.EDIT)
def correct_item(request: PageRequest, slug: str, pk: int) -> HttpResponse:
    found = set_at(request, slug)
    row = get_object_or_404(reading.entries_of(Door(request.actor, found.rubric), found), pk=pk)
    return form_page(
        request,
        ItemForm(posted(request), found, row),
        lambda **data: editing.correct_item(request.actor, row, **data),
        title=f"Correct {row.item}",
        lead="New text needs new labels, in every set that holds it. The earlier text and its labels stay on record.",
        action="Save the correction",
        cancel=row.get_absolute_url(),
        tab="sets",
    )


@button(Can.EDIT)
def move(request: PageRequest, slug: str) -> HttpResponse:
    found, split = set_at(request, slug), request.POST.get("split", "")
    ids = [pk for pk in request.POST.getlist("row") if pk.isdecimal() and len(pk) < 18]
    rows = list(Door(request.actor, found.rubric).admit(found.entries.filter(pk__in=ids)))
    moved = splitting.move_rows(request.actor, found, rows, split)
    messages.success(request, f"Rows moved to the {split} split, with those of the same text or group: {moved:,}.")
    return go_back(request)


@page(Can.EDIT)
def draw(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    return form_page(
        request,
        DrawForm(posted(request), found, secrets.randbelow(100_000)),
        lambda **data: splitting.start_draw(request.actor, found, **data),
        title=f"Hold out rows of {found}",
        lead="Drawn at random from the development rows that were never frozen or judged, with the same mix of labels. "
        "Rows with the same text or group stay together.",
        action="Draw the rows",
        cancel=found.get_absolute_url(),
        tab="sets",
    )


@page(Can.READ)
def compare(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    versions = {version.number: version for version in found.versions.order_by("number")}
    if len(versions) < 2:
        messages.info(request, "It takes two frozen versions to compare.")
        return redirect(found)
    newer = versions.get(asked_number(request, "newer") or 0, versions[len(versions)])
    older = versions.get(asked_number(request, "older") or 0, versions[max(newer.number - 1, 1)])
    door, change = Door(request.actor, found.rubric), request.GET.get("change")
    context: dict[str, Any] = {"set": found, "versions": versions, "older": older, "newer": newer, "change": change}
    try:
        counts = comparing.count_changes(door, older, newer)
        context["counts"] = [(name, comparing.CHANGES[name][0], count) for name, count in counts.items() if count]
        if change:
            context["page"] = shown = paginate(request, comparing.changed_rows(door, older, newer, change))
            context["withheld"] = counts[change] - shown.paginator.count
            context["rows"] = comparing.with_earlier(door, older, shown)
    except Refused as refusal:
        context["refusal"] = refusal
    return render(request, "sets/compare.html", context)
