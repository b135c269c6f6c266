from django.contrib.auth.decorators import login_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from registry.teams.access import memberships_of
from registry.teams.models import Project
from registry.teams.roles import Can
from registry.web.pages import PageRequest, page


def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


@login_required
def home(request: PageRequest) -> HttpResponse:
    projects = Project.objects.filter(team__in=memberships_of(request.user).values("team"), archived=False)
    if len(projects[:2]) == 1:
        return redirect(projects.get())
    return render(request, "home.html")


@page(Can.ENTER)
def project(request: PageRequest) -> HttpResponse:
    return redirect(request.project.url("rubrics"))
