from django.contrib.auth.decorators import login_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from calibration.decisions.standing import JUDGES_PER_PAGE
from calibration.site.guidance import guided, with_progress
from registry.teams.access import memberships_of
from registry.teams.models import Project
from registry.teams.roles import Can, Role
from registry.web.pages import PageRequest, page, paginate

_HOMES: dict[str, str] = {Role.LABELLER: "queue", Role.AUDITOR: "audit-home"}


def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


@login_required
def home(request: PageRequest) -> HttpResponse:
    members = memberships_of(request.user)
    if len(roles := {member.role for member in members}) == 1 and (own := _HOMES.get(roles.pop())):
        return redirect(own)
    projects = Project.objects.filter(team__in=[member.team for member in members], archived=False)
    if len(projects[:2]) == 1:
        return redirect(projects.get())
    return render(request, "home.html")


@page(Can.ENTER)
def project(request: PageRequest) -> HttpResponse:
    if not request.actor.can(Can.READ):
        return redirect(request.project.url("production" if request.actor.can(Can.REVIEW) else "project-queue"))
    shown = paginate(request, with_progress(request.project.judges.order_by("archived", "name")), JUDGES_PER_PAGE)
    judges = guided(request.actor, request.project, shown)
    measuring = any(judge.latest and judge.latest.running for judge in judges)
    return render(request, "project.html", {"page": shown, "judges": judges, "measuring": measuring})
