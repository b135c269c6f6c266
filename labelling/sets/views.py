from collections import Counter
from typing import Any

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from labelling.exposure.door import Door, sealed
from labelling.items.splits import PURPOSES, Split
from labelling.labels.counting import State
from labelling.sets import reading, services
from labelling.sets.forms import SetForm
from labelling.sets.freezing import start_freeze
from labelling.sets.models import Set
from registry.errors import Refused
from registry.history.versions import LONGEST_NOTE, difference, newest, with_changes
from registry.teams.roles import Can
from registry.web.pages import PageRequest, asked_number, button, form_page, go_back, page, paginate, posted


def set_at(request: PageRequest, slug: str) -> Set:
    return get_object_or_404(request.project.sets.select_related("rubric", "rubric_version"), slug=slug)


@page(Can.READ)
def sets(request: PageRequest) -> HttpResponse:
    listed = request.project.sets.select_related("rubric").annotate(newest=Max("versions__number"))
    shown = paginate(request, listed.order_by("archived", "name"))
    sizes = dict(Set.objects.filter(pk__in=[each.pk for each in shown]).values_list("pk").annotate(Count("entries")))
    return render(request, "sets/list.html", {"page": shown, "sets": [(each, sizes[each.pk]) for each in shown]})


@page(Can.EDIT)
def new_set(request: PageRequest) -> HttpResponse:
    if not request.project.rubrics.filter(archived=False).exists():
        messages.info(request, "A set is labelled under a rubric. Write that first.")
        return redirect(request.project.url("new-rubric"))
    return form_page(
        request,
        SetForm(posted(request), request.project, request.GET.get("rubric", "")),
        lambda **data: services.create_set(request.actor, **data),
        title="New set",
        lead="A set holds the items that people label, and that judges are measured on.",
        action="Create the set",
        cancel=request.project.url("sets"),
        tab="sets",
    )


@page(Can.READ)
@require_safe
def set_page(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    door = Door(request.actor, found.rubric)
    context = {"set": found, **_counts(door, found), **with_changes(found.versions, asked_number(request, "version"))}
    reading.guard_versions(door, found, context["versions"])
    if (version := context["version"]) and version.withheld and version.number > 1:
        context["changes"] = difference(context["versions"][1 - version.number], version)
    context["judges"] = found.rubric.judges.filter(archived=False)
    if (wording := newest(found.rubric.versions)) != found.rubric_version and services.has_labels(found):
        context["behind"] = {"newest": wording, "changes": difference(found.rubric_version, wording)}
    return render(request, "sets/set.html", context)


def _counts(door: Door, target: Set) -> dict[str, Any]:
    splits = {split: Counter[str]() for split in Split}
    sizes = target.entries.values_list("split").annotate(Count("id"), hidden=Count("id", filter=sealed()))
    for split, rows, hidden in sizes:
        splits[split].update(rows=rows, hidden=hidden, owed=rows)
    for split, state, rows in door.not_owed(target.entries.all()).values_list("split", "state").annotate(Count("id")):
        splits[split].update({state.replace("-", "_"): rows, "owed": -rows})
    total = sum(splits.values(), Counter())
    return {
        "splits": [(split, PURPOSES[split], dict(counts)) for split, counts in splits.items() if counts],
        "total": dict(total),
        "labelled": total["rows"] - total["owed"] - total[State.UNLABELLED],
    }


@page(Can.READ)
def entries(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    door = Door(request.actor, found.rubric)
    admitted = reading.entries_of(door, found)
    chosen = reading.EntryFilter(request.GET, admitted)
    shown, labels = paginate(request, chosen.qs), reading.wants_labels(request.GET)
    rows = reading.with_labels(door, found, shown) if labels else list(shown)
    reading.note_states(door, rows)
    context = {
        "set": found,
        "page": shown,
        "rows": [(row, row.item.fields_in(found.fields)) for row in rows],
        "labels": labels,
        "filter": chosen.form,
        "splits": Split.choices,
        "withheld": found.entries.count() - admitted.count(),
    }
    return render(request, "sets/entries.html", context)


@page(Can.READ)
def entry(request: PageRequest, slug: str, pk: int) -> HttpResponse:
    found = set_at(request, slug)
    door = Door(request.actor, found.rubric)
    row = get_object_or_404(reading.entries_of(door, found), pk=pk)
    earlier = request.project.items.filter(key=row.item.key).exclude(pk=row.item_id).select_related("event__actor")
    context = {
        "set": found,
        "row": row,
        "fields": row.item.fields_in(found.fields),
        "earlier": [(item, item.fields_in(found.fields)) for item in earlier.order_by("-id")],
        "labels": reading.wants_labels(request.GET),
    }
    if context["labels"]:
        reading.with_labels(door, found, [row])
        context["superseded"] = reading.superseded_opinions(door, row)
    reading.note_states(door, [row])
    return render(request, "sets/entry.html", context)


@button(Can.EDIT)
def freeze(request: PageRequest, slug: str) -> HttpResponse:
    note = request.POST.get("note", "").strip()
    if len(note) > LONGEST_NOTE or not note.isprintable():
        raise Refused(f"A note is one line of at most {LONGEST_NOTE:,} characters.")
    return redirect(start_freeze(request.actor, set_at(request, slug), note))


@button(Can.EDIT)
def reveal(request: PageRequest, slug: str) -> HttpResponse:
    services.reveal(request.actor, set_at(request, slug), request.POST.get("split", "").replace("\0", ""))
    messages.success(request, "The rows now show. For every later judge version they count as tuned on.")
    return go_back(request)


@button(Can.EDIT)
def carry_over(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    services.carry_over(request.actor, found.rubric_version, newest(found.rubric.versions))
    messages.success(request, "The labels now hold under the rubric's newest version.")
    return go_back(request)


@button(Can.EDIT)
def relabel(request: PageRequest, slug: str) -> HttpResponse:
    services.relabel(request.actor, set_at(request, slug))
    messages.success(
        request, "The set is now labelled under the rubric's newest version. Earlier labels stay on record."
    )
    return go_back(request)
