from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from registry.jobs.models import Job
from registry.jobs.services import PAGE_PATIENCE, cancel_job, wait_for
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, go_back, page


@page(Can.READ)
def job(request: PageRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(request.project.jobs, pk=pk)
    wait_for(found, PAGE_PATIENCE)
    if found.state == Job.State.DONE:
        return redirect(found.result.get("page", request.project))
    return render(request, "jobs/job.html", {"job": found, "title": found.title})


@button(Can.EDIT)
def cancel(request: PageRequest, pk: int) -> HttpResponse:
    cancel_job(request.actor, get_object_or_404(request.project.jobs, pk=pk))
    return go_back(request)
