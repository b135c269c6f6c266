from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from calibration.decisions import conditions, services
from calibration.decisions.forms import GrantForm, ReasonForm, ScopeChangeForm
from calibration.decisions.models import Decision, GateAnswer
from calibration.records.discretion import require_figures
from calibration.records.views import record_at
from calibration.review.explaining import reading_of
from registry.judges.views import judge_at
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, form_page, go_back, page, paginate, posted


@page(Can.EDIT)
def grant(request: PageRequest, slug: str, number: int, kind: str) -> HttpResponse:
    record, _ = record_at(request, slug, number)
    version = record.calibration.judge_version
    require_figures(request.actor, record.calibration)

    def save(**data: Any) -> Any:
        if services.grant(request.actor, record, kind, **data).proposed:
            messages.info(request, "It counts once a second person has confirmed it, on this page.")
        return version

    unmet = conditions.obstacles_to_approval(record, conditions.review_conditions(record, reading_of(record)))
    approving = kind == Decision.Kind.APPROVE
    return form_page(
        request,
        GrantForm(posted(request), record, kind),
        save,
        "decisions/grant.html",
        calibration=record.calibration,
        record=record,
        approving=approving,
        unmet=unmet,
        obstacles=conditions.obstacles_to_any_grant(record) + unmet * approving,
        second_person=services.needs_second_person(request.actor.team),
    )


@page(Can.EDIT)
def reject(request: PageRequest, slug: str, number: int) -> HttpResponse:
    record, _ = record_at(request, slug, number)
    return form_page(
        request,
        ReasonForm(posted(request)),
        lambda reason: services.reject(request.actor, record, reason).judge_version,
        title=f"Reject {record.calibration.judge_version}",
        lead="The gate will say no for this use, until a later approval.",
        action="Reject",
        cancel=record.get_absolute_url(),
        tab="judges",
    )


@page(Can.EDIT)
def revoke(request: PageRequest, slug: str, number: int) -> HttpResponse:
    version = get_object_or_404(judge_at(request, slug).versions, number=number)
    return form_page(
        request,
        ReasonForm(posted(request)),
        lambda reason: services.revoke(request.actor, version, reason).judge_version,
        title=f"Revoke the approvals of {version}",
        lead="The gate says no from now on, for every use.",
        action="Revoke",
        cancel=version.get_absolute_url(),
        tab="judges",
    )


@button(Can.EDIT)
def confirm(request: PageRequest, slug: str, pk: int) -> HttpResponse:
    proposal = get_object_or_404(Decision, judge_version__judge=judge_at(request, slug), pk=pk)
    return redirect(services.confirm(request.actor, proposal).judge_version)


@page(Can.EDIT)
def scope_change(request: PageRequest) -> HttpResponse:
    def save(**data: Any) -> Any:
        return services.declare_scope_change(request.actor, request.project, **data).judge or request.project

    return form_page(
        request,
        ScopeChangeForm(posted(request), request.project, request.GET.get("judge", "")),
        save,
        title="The product's scope has changed",
        lead="Such as a new language or kind of question. Approvals go stale until they rest on a new calibration.",
        action="Declare it",
        cancel=request.project.get_absolute_url(),
        tab="judges",
    )


@button(Can.MANAGE)
def policy(request: PageRequest) -> HttpResponse:
    services.set_policy(request.actor, request.POST.get("second_person") == "yes")
    return go_back(request)


@page(Can.READ)
def gate_log(request: PageRequest) -> HttpResponse:
    answers = GateAnswer.objects.filter(judge__project=request.project).select_related("judge").order_by("-id")
    release, judge = request.GET.get("release", "").strip(), request.GET.get("judge", "")
    asked = {"release__startswith": release, "judge__slug": judge}
    context = {
        "page": paginate(request, answers.filter(**{name: value for name, value in asked.items() if value})),
        "asked": asked,
        "judges": request.project.judges.values_list("slug", "name"),
        "second_person": services.needs_second_person(request.actor.team),
        "public_url": settings.PUBLIC_URL,
    }
    return render(request, "decisions/gate.html", context)
