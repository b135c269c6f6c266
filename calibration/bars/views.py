from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from calibration.bars import services
from calibration.bars.forms import BarForm
from calibration.stats.bars import presets_for
from registry.history.versions import newest, with_changes
from registry.teams.roles import Can
from registry.web.pages import PageRequest, asked_number, form_page, page, paginate, posted


@page(Can.READ)
def bars(request: PageRequest) -> HttpResponse:
    listed = request.project.bars.select_related("rubric").annotate(newest=Max("versions__number"))
    context = {
        "page": paginate(request, listed.order_by("archived", "name")),
        "rubrics": request.project.rubrics.filter(archived=False),
    }
    return render(request, "bars/list.html", context)


@page(Can.READ)
def bar(request: PageRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(request.project.bars, slug=slug)
    return render(
        request, "bars/bar.html", {"bar": found, **with_changes(found.versions, asked_number(request, "version"))}
    )


@page(Can.EDIT)
def new_bar(request: PageRequest, slug: str) -> HttpResponse:
    rubric = get_object_or_404(request.project.rubrics, slug=slug)
    scale = newest(rubric.versions).scale
    presets = presets_for(scale)
    chosen = next((preset for preset in presets if preset.key == request.GET.get("preset")), presets[0])
    return form_page(
        request,
        BarForm(posted(request), scale, services.preset_terms(chosen.key, scale), services.name_for(chosen, rubric)),
        lambda **data: services.create_bar(request.actor, rubric, **data).bar,
        "bars/form.html",
        title=f"Set a bar for {rubric}",
        lead="Decide what is good enough before you see a figure. The right bar follows from what the judge decides.",
        action="Save the bar",
        cancel=request.project.url("bars"),
        presets=presets,
        chosen=chosen,
    )


@page(Can.EDIT)
def edit_bar(request: PageRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(request.project.bars, slug=slug)
    last = newest(found.versions)
    terms = services.Terms(last.use, last.conditions, last.requirements)
    return form_page(
        request,
        BarForm(posted(request), newest(found.rubric.versions).scale, terms, editing=last.number),
        lambda **data: services.revise_bar(request.actor, found, **data).bar,
        "bars/form.html",
        title=f"Edit {found}",
        lead=f"This makes version {last.number + 1}. Each record keeps the version that it started with.",
        action="Save as a new version",
        cancel=found.get_absolute_url(),
    )
