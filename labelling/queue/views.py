"""A member's queue, and the labelling page."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from labelling.queue import keys, services
from labelling.queue.answers import Answer
from labelling.queue.backlog import backlog_in, backlogs
from labelling.queue.claiming import next_task
from labelling.queue.models import Task
from labelling.queue.showing import shown_fields
from labelling.sets.models import Set
from labelling.sets.views import set_at
from registry.errors import Refused
from registry.teams.access import memberships_of
from registry.teams.roles import Can
from registry.web.pages import PageRequest, asked_number, button, go_back, page


@login_required
@require_safe
def queue(request: PageRequest) -> HttpResponse:
    members = [member for member in memberships_of(request.user) if member.can(Can.LABEL)]
    waiting = [each for member in members for each in backlogs(member)]
    context = {"backlogs": waiting, "rows": sum(each.rows for each in waiting), "tab": "queue"}
    return render(request, "queue/queue.html", context)


queue_among_tabs = page(Can.LABEL)(queue)
"""The same queue, without leaving the team or project whose tab led to it."""


@page(Can.LABEL)
def label(request: PageRequest) -> HttpResponse:
    """With `?set=`, one set's tasks. With `?before=`, the member's label before that task."""
    actor, project, slug = request.actor, request.project, request.GET.get("set")
    only = None
    if slug and not (only := project.sets.filter(slug=slug).first()):
        raise Http404
    if request.method == "POST":
        return _answer(request, only)
    task = None
    if (before := asked_number(request, "before")) is not None:
        done = actor.tasks.filter(set__project=project, state=Task.State.DONE).order_by("id")
        task = (done.filter(id__lt=before) if before else done).last() or (done.first() if before else None)
    task = task or next_task(actor, project, only)
    waiting = [] if not task else [backlog_in(actor, only)] if only else backlogs(actor, project)
    return _show(request, task, only, asked_number(request, "done") or 0, sum(each.rows for each in waiting))


def _answer(request: PageRequest, only: Set | None) -> HttpResponse:
    actor, project, sent = request.actor, request.project, request.POST
    pk, done, left = (_number(sent, name) for name in ("task", "done", "left"))
    answer = Answer(sent.get("value", ""), sent.get("note", ""), tuple(sent.getlist("failed")), "borderline" in sent)
    is_new = "correcting" not in sent
    try:
        if sent.get("do") == "skip":
            return _show(request, services.skip_task(actor, project, pk, only), only, done, left - is_new)
        if sent.get("do") == "give-up":
            services.give_up_task(actor, project, pk)
            return _show(request, next_task(actor, project, only), only, done, left - 1)
        task = services.answer_task(actor, project, pk, answer, only)
    except Refused as refusal:
        return _show(request, services.task_of(actor, project, pk), only, done, left, answer=answer, refusal=refusal)
    return _show(request, task, only, done + is_new, left - is_new)


def _number(sent: QueryDict, name: str) -> int:
    """Progress travels with the form, so that saving a label counts nothing."""
    value = str(sent.get(name, ""))
    return int(value) if value.isdecimal() and len(value) < 18 else 0


def _show(request: PageRequest, task: Task | None, only: Set | None, done: int, left: int, **more: Any) -> HttpResponse:
    here = f"{request.path}?{urlencode({'set': only.slug} if only else {})}"
    context: dict[str, Any] = {"task": task, "only": only, "here": here, "done": done}
    if task:
        fields, pair = shown_fields(task)
        own = services.own_answers(request.actor, [task]).get(task.pk)
        context |= {
            "answer": own,
            "left": max(left, 0 if own else 1),
            "correcting": bool(own),
            "fields": fields,
            "pair": [{f"Answer {letter}": text} for letter, text in zip("AB", pair, strict=False)],
            "version": task.wording,
            "choices": keys.choices(task.wording),
            "criteria": keys.criteria(task.wording),
        }
    else:
        context["backlogs"] = backlogs(request.actor, request.project)
        context["finished"] = (
            only
            or Set.objects.filter(
                pk__in=request.actor.tasks.filter(set__project=request.project).order_by("-id").values("set")[:1]
            ).first()
        )
    if task and "part" in request.POST:
        return HttpResponse(render_to_string("queue/task.html", context | more))
    part = "queue/finished.html" if "part" in request.POST else "queue/label.html"
    return render(request, part, context | more)


@button(Can.LABEL)
def take_up(request: PageRequest, slug: str) -> HttpResponse:
    rows = request.POST.get("rows")
    services.take_up(request.actor, set_at(request, slug), skipped=rows == "skipped", seen=rows == "seen")
    return redirect(f"{request.project.url('label')}?{urlencode({'set': slug})}")


@button(Can.LABEL)
def give_up(request: PageRequest, slug: str) -> HttpResponse:
    services.give_up_set(request.actor, set_at(request, slug))
    messages.success(request, "You have given up your tasks in this set. The labels that you gave stay.")
    return go_back(request) if "/label/" not in request.headers.get("Referer", "") else redirect("queue")
