"""The maintainer's side of a set's queue: who labels, and adjudication."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labelling.exposure.door import Door
from labelling.labels.counting import opinions_on
from labelling.queue import adjudicating, keys
from labelling.queue.adjudicating import Kind
from labelling.queue.forms import PlanForm
from labelling.queue.openings import catch_up
from labelling.queue.planning import ask_for_labels, plan_labelling
from labelling.queue.showing import hidden_fields, pair_fields
from labelling.sets import reading
from labelling.sets.views import set_at
from registry.errors import Refused
from registry.rubrics import scales
from registry.teams.roles import Can
from registry.web.pages import PageRequest, asked_number, button, form_page, go_back, page, posted

_WAYS_OUT = [
    keys.Choice(Kind.RELABEL, "Send back", "r", "To be labelled again once the rubric has newer wording."),
    keys.Choice(Kind.TASTE, "Set aside: taste", "m", "Reasonable people differ, and no rubric will settle it."),
    keys.Choice(Kind.EVIDENCE, "Set aside: evidence", "e", "The item lacks what it takes to decide."),
]


@page(Can.EDIT)
def plan(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    return form_page(
        request,
        PlanForm(posted(request), catch_up(found)),
        lambda **data: plan_labelling(request.actor, found, **data).set,
        title=f"Who labels {found}",
        lead="Rows that are added later are asked for in the same way.",
        cancel=found.get_absolute_url(),
        tab="sets",
    )


@button(Can.EDIT)
def ask(request: PageRequest, slug: str, pk: int) -> HttpResponse:
    found = set_at(request, slug)
    row = get_object_or_404(reading.entries_of(Door(request.actor, found.rubric), found), pk=pk)
    ask_for_labels(request.actor, found, [row])
    messages.success(
        request, "The row is now in the queue of everyone who has neither labelled it nor seen its labels."
    )
    return go_back(request)


@page(Can.EDIT)
def next_dispute(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    waiting = adjudicating.disputes(Door(request.actor, found.rubric), found)
    if row := waiting.filter(id__gt=asked_number(request, "after") or 0).first():
        return redirect(request.project.url("adjudicate", slug, row.pk))
    left = waiting.count()
    messages.success(
        request, f"That was the last. Still to adjudicate: {left:,}." if left else "No row is left to adjudicate."
    )
    return redirect(found)


@page(Can.EDIT)
def adjudicate(request: PageRequest, slug: str, pk: int) -> HttpResponse:
    found = set_at(request, slug)
    door, wording = Door(request.actor, found.rubric), found.rubric_version
    row = get_object_or_404(adjudicating.adjudicable(door, found), pk=pk)
    context: dict[str, Any] = {"next": f"{request.project.url('disputes', slug)}?after={pk}"}
    if sent := posted(request):
        kind, _, value = sent.get("decision", "").partition(":")
        seen = sent.get("seen", "")
        try:
            last_seen = int(seen) if seen.isdecimal() and len(seen) < 20 else None
            adjudicating.adjudicate(request.actor, row, kind, sent.get("reason", ""), value, last_seen)
            return redirect(context["next"])
        except Refused as refusal:
            context |= {"refusal": refusal, "chosen": sent.get("decision"), "reason": sent.get("reason")}
    context["seen"] = adjudicating.last_opinion(opinions_on(wording, [row.item_id])[row.item_id])
    reading.with_labels(door, found, [row])
    asked = catch_up(found)
    hidden = hidden_fields(asked)
    pair = pair_fields(asked) if wording.scale.kind == scales.Kind.PAIRWISE else []
    names = {name: f"{letter}: {name}" for letter, name in zip("AB", pair, strict=False)}
    fields = row.item.fields_in(found.fields)
    context |= {
        "set": found,
        "row": row,
        "version": wording,
        "fields": {names.get(name, name): value for name, value in fields.items() if name not in hidden},
        "left": adjudicating.disputes(door, found).count(),
        "choices": [each._replace(value=f"{Kind.DECIDED}:{each.value}") for each in keys.places(wording)] + _WAYS_OUT,
    }
    return render(request, "queue/adjudicate.html", context)
