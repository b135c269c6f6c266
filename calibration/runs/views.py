import orjson
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from calibration.runs import trials
from calibration.runs.judge_files import file_of
from calibration.runs.models import Trial
from registry.errors import Refused
from registry.history.versions import newest
from registry.jobs.services import PAGE_PATIENCE, wait_for
from registry.judges.forms import MethodForm
from registry.judges.views import judge_at
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, page


@page(Can.EDIT)
@require_POST
def try_judge(request: PageRequest, slug: str = "") -> HttpResponse:
    """Answers the judge's form with a part of a page."""
    judge = judge_at(request, slug) if slug else None
    form = MethodForm(request.POST)
    form.add_method(request.project, newest(judge.versions) if judge else None)
    if not form.is_valid():
        problems = [f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()]
        return render(request, "runs/trial.html", {"problems": problems})
    data = form.cleaned_data
    try:
        started = trials.start_trial(
            request.actor, judge.rubric if judge else data["rubric"], data["method"], data["connection"]
        )
    except Refused as refusal:
        return render(request, "runs/trial.html", {"problems": [str(refusal)]})
    return redirect(request.project.url("trial", started.pk))


@page(Can.EDIT)
def trial(request: PageRequest, pk: int) -> HttpResponse:
    mine = Trial.objects.filter(actor=request.actor, job__project=request.project)
    wait_for(get_object_or_404(mine, pk=pk).job, PAGE_PATIENCE)
    found = get_object_or_404(mine, pk=pk)
    results, rubric = trials.results_of(request.actor, found), found.rubric_version
    agreements = [each["value"] == each["entry"].reference for each in results if each["entry"].reference]
    context = {"trial": found, "results": results, "scale": rubric.scale, "wording": rubric.wording}
    context |= {"labelled": len(agreements), "agreed": sum(agreements)}
    return render(request, "runs/trial.html", context)


@button(Can.EDIT)
def test_connection(request: PageRequest, slug: str) -> HttpResponse:
    connection = get_object_or_404(request.actor.team.connections, slug=slug)
    job = trials.start_test(request.actor, request.project, connection, request.POST.get("model", ""))
    wait_for(job, PAGE_PATIENCE)
    return redirect(f"{request.project.url('connections')}?tested={job.pk}")


@page(Can.READ)
def judge_file(request: PageRequest, slug: str, number: int) -> HttpResponse:
    version = get_object_or_404(judge_at(request, slug).versions, number=number)
    text = orjson.dumps(file_of(version), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    headers = {"Content-Disposition": content_disposition_header(True, f"{slug}.judge.json")}
    return HttpResponse(text, content_type="application/json", headers=headers)
