from typing import Any

from django.contrib import messages
from django.db.models import Case, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from calibration.production.flags import inbox, raising
from calibration.production.flags.forms import AcceptForm, BulkForm, CaseForm
from calibration.production.growth.services import grown_sets
from calibration.production.models import Flag
from calibration.production.pages import address, asked_version, cleaned, through_window
from calibration.production.private import finds
from calibration.production.window import Window
from registry.errors import Refused
from registry.teams.access import require
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, form_page, page, paginate, posted

_MOST_TO_MERGE_INTO = 50


@page(Can.ENTER)
@require_safe
@through_window
def flags(request: PageRequest, window: Window) -> HttpResponse:
    judge, reads, in_sight = window.judge, request.actor.can(Can.READ), window.flags()
    state = request.GET.get("state", Flag.State.OPEN.value if reads else "")
    found = inbox.FlagFilter({"state": state, "gist": request.GET.get("gist")}, in_sight.order_by("-id")).qs
    shown, waiting = paginate(request, found), in_sight.filter(state=Flag.State.OPEN)
    listed = window.show_flags(shown)
    for each in listed:
        each.private = bool(finds([each.row.fields, each.row.slices, each.why]))
    context = {"judge": judge, "page": shown, "flags": listed, "state": state, "states": Flag.State.choices}
    if reads:
        context |= {
            "open": (count := waiting.count()),
            "withheld": judge.flags.filter(state=Flag.State.OPEN).count() - count,
            "reasons": inbox.repeated_reasons(waiting),
            "grown": grown_sets(judge),
            "form": BulkForm(None, judge),
        }
    return render(request, "production/flags.html", context)


@page(Can.ENTER)
@through_window
def flag(request: PageRequest, window: Window, pk: int) -> HttpResponse:
    if request.method == "POST":
        require(request.actor, Can.EDIT)
    judge, (shown,) = window.judge, window.show_flags([get_object_or_404(window.flags(), pk=pk)])
    context = {"judge": judge, "flag": shown, "row": shown.row, "duplicates": window.flags().filter(merged_into=shown)}
    if shown.state != Flag.State.OPEN or not request.actor.can(Can.EDIT):
        return render(request, "production/flag.html", context)

    def accept(**data: Any) -> str:
        inbox.accept(request.actor, judge, [pk], **data)
        messages.success(request, f"{shown} is in {data['target']}, and waits for a blind label.")
        return address(judge, "flags")

    alike = Case(When(row__fingerprint=shown.row.fingerprint, then=0), When(gist=shown.gist, then=1), default=2)
    others = window.flags().filter(state__in=[Flag.State.OPEN, Flag.State.ACCEPTED]).exclude(pk=pk)
    context["others"] = window.show_flags(others.order_by(alike, "-id")[:_MOST_TO_MERGE_INTO])
    return form_page(request, AcceptForm(posted(request), shown), accept, "production/flag.html", **context)


@button(Can.EDIT)
@through_window
def settle(request: PageRequest, window: Window) -> HttpResponse:
    data, what = cleaned(BulkForm(request.POST, window.judge)), request.POST.get("do")
    chosen = (request.actor, window.judge, data["flags"])
    if what == "accept":
        settled = inbox.accept(*chosen, data["target"], data["mask"])
    elif what == "merge":
        settled = inbox.merge(*chosen, data["into"])
    elif what == "dismiss":
        settled = inbox.dismiss(*chosen, data["reason"])
    else:
        raise Refused("Choose to accept, merge or dismiss.")
    messages.success(request, f"{len(settled)} flag{'s' * (len(settled) > 1)} {settled[0].state}.")
    return redirect(address(window.judge, "flags"))


@page(Can.REVIEW)
@through_window
def new_flag(request: PageRequest, window: Window) -> HttpResponse:
    version = asked_version(request, window.judge)
    return form_page(
        request,
        CaseForm(posted(request), version),
        lambda **data: raising.flag_case(request.actor, window.judge, version=version.number, **data),
        title="Flag a case seen elsewhere",
        lead=f"For a verdict of {version} that was not sent here.",
        action="Flag it",
        cancel=address(window.judge, "flags"),
        tab="production",
    )
