from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from registry.history.versions import difference, newest, with_changes
from registry.judges import services
from registry.judges.forms import JudgeForm
from registry.judges.models import Judge
from registry.teams.roles import Can
from registry.web.pages import PageRequest, asked_number, button, form_page, go_back, page, posted


def judge_at(request: PageRequest, slug: str) -> Judge:
    return get_object_or_404(request.project.judges.select_related("rubric"), slug=slug)


@page(Can.READ)
def judge(request: PageRequest, slug: str) -> HttpResponse:
    found = judge_at(request, slug)
    context = {"judge": found, **with_changes(found.versions, asked_number(request, "version"))}
    shown = context["version"]
    if older := next((each for each in context["versions"] if each.number == shown.number - 1), None):
        context["changes"] = shown.changes_since(older) or context["changes"]
    used, wording = context["versions"][0].rubric_version, newest(found.rubric.versions)
    if used != wording:
        context["behind"] = {"used": used, "newest": wording, "changes": difference(used, wording)}
    return render(request, "judges/judge.html", context)


@page(Can.EDIT)
def new_judge(request: PageRequest) -> HttpResponse:
    if not request.project.rubrics.filter(archived=False).exists():
        messages.info(request, "A judge needs a rubric. Write that first.")
        return redirect(request.project.url("new-rubric"))
    return form_page(
        request,
        JudgeForm(posted(request), request.project, rubric=request.GET.get("rubric", "")),
        lambda **data: services.register_judge(request.actor, **data).judge,
        "judges/form.html",
        title="Register a judge",
        lead="Run it here against a model, or keep it external and import its verdicts.",
        action="Register the judge",
        trial_url=request.project.url("try-new-judge"),
        cancel=request.project.get_absolute_url(),
    )


@page(Can.EDIT)
def edit_judge(request: PageRequest, slug: str) -> HttpResponse:
    found = judge_at(request, slug)
    version = newest(found.versions)

    def save(**data: Any) -> Judge:
        only_moved = data["method"] == version.method and data["connection"] not in (None, version.connection())
        if only_moved and version.rubric_version == newest(found.rubric.versions):
            services.use_connection(request.actor, found, data["connection"])
            messages.success(request, f"Its calls now go to {data['connection']}. That needs no new version.")
        else:
            services.revise_judge(request.actor, found, **data)
        return found

    return form_page(
        request,
        JudgeForm(posted(request), request.project, version),
        save,
        "judges/form.html",
        title=f"Edit {found}",
        lead=f"This makes version {version.number + 1}, on the rubric's newest wording. Change one thing at a time.",
        action="Save as a new version",
        trial_url=request.project.url("try-judge", slug),
        cancel=found.get_absolute_url(),
        judge=found,
    )


@button(Can.EDIT)
def follow_rubric(request: PageRequest, slug: str) -> HttpResponse:
    version = services.follow_rubric(request.actor, judge_at(request, slug))
    messages.success(request, f"Version {version.number} reads the rubric's newest wording. Calibrate it next.")
    return redirect(version.judge)


@button(Can.EDIT)
def make_live(request: PageRequest, slug: str, number: int) -> HttpResponse:
    services.make_live(request.actor, get_object_or_404(judge_at(request, slug).versions, number=number))
    return go_back(request)
