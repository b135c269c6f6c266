from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from registry.history.versions import newest, with_changes
from registry.rubrics import services
from registry.rubrics.forms import RubricForm
from registry.rubrics.models import RubricVersion
from registry.teams.roles import Can
from registry.web.pages import PageRequest, asked_number, form_page, page, posted


@page(Can.ENTER)
def rubrics(request: PageRequest) -> HttpResponse:
    last = RubricVersion.objects.filter(rubric=OuterRef("rubric")).order_by("-number").values("number")[:1]
    versions = (
        RubricVersion.objects.filter(rubric__project=request.project, number=Subquery(last))
        .select_related("rubric", "event__actor")
        .order_by("rubric__archived", "rubric__name")
    )
    return render(request, "rubrics/list.html", {"versions": versions})


@page(Can.ENTER)
def rubric(request: PageRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(request.project.rubrics, slug=slug)
    context = {"rubric": found, **with_changes(found.versions, asked_number(request, "version"))}
    judges = found.judges.filter(archived=False).exclude(versions__rubric_version=context["versions"][0])
    context["behind"] = judges.order_by("name")
    return render(request, "rubrics/rubric.html", context)


@page(Can.EDIT)
def new_rubric(request: PageRequest) -> HttpResponse:
    return form_page(
        request,
        RubricForm(posted(request)),
        lambda **data: services.create_rubric(request.actor, request.project, **data).rubric,
        "rubrics/form.html",
        title="Write a rubric",
        lead="People and the judge read the same words, so write what both would need.",
        action="Save the rubric",
        cancel=request.project.url("rubrics"),
    )


@page(Can.EDIT)
def edit_rubric(request: PageRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(request.project.rubrics, slug=slug)
    version = newest(found.versions)
    return form_page(
        request,
        RubricForm(posted(request), version),
        lambda **data: services.revise_rubric(request.actor, found, **data).rubric,
        "rubrics/form.html",
        title=f"Edit {found}",
        lead=f"This makes version {version.number + 1}. Earlier versions and their records stay as they are.",
        action="Save as a new version",
        cancel=found.get_absolute_url(),
        rubric=found,
    )
