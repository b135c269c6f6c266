from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET

from calibration.audit import certificates, erasure, overview
from calibration.audit import timeline as timelines
from calibration.audit.exporting import Export
from calibration.audit.forms import ErasureForm, MomentForm
from calibration.audit.models import Erasure
from calibration.decisions.standing import JUDGES_PER_PAGE
from calibration.exports.writers import FORMATS
from labelling.sets.models import Entry
from registry.errors import Refused
from registry.history.canonical import canonical
from registry.history.checkpoints import checkpoint
from registry.history.filters import EventFilter, HistoryForm
from registry.judges.views import judge_at
from registry.teams.access import memberships_of
from registry.teams.roles import Can
from registry.web.pages import PageRequest, form_page, page, paginate, posted


@login_required
def home(request: PageRequest) -> HttpResponse:
    members = [member for member in memberships_of(request.user) if member.can(Can.READ)]
    shown = paginate(request, overview.judges_of([member.team for member in members]), JUDGES_PER_PAGE)
    judges = overview.overview(list(shown), members)
    context = {
        "members": members,
        "page": shown,
        "judges": judges,
        "trusted": sum(each.standing.state == "trusted" for each in judges),
        "flagged": sum(bool(each.concerns) for each in judges),
        "topics": overview.by_topic(judges),
    }
    return render(request, "audit/home.html", context)


@page(Can.READ)
def evidence(request: PageRequest) -> HttpResponse:
    team = request.actor.team
    signed = checkpoint(team)
    erasures = Erasure.objects.filter(project__team=team).select_related("event__actor", "project").order_by("-id")
    context = {"signed": signed, "checkpoint": canonical(signed), "page": paginate(request, erasures)}
    return render(request, "audit/evidence.html", context)


@page(Can.READ)
@require_GET
def download_bundle(request: PageRequest) -> Any:
    try:
        return Export(request.actor, request.GET.get("text") != "false").response()
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("evidence", request.actor.team.slug)


@page(Can.READ)
def timeline(request: PageRequest, slug: str, kind: str = "") -> Any:
    judge = judge_at(request, slug)
    events = EventFilter(request.GET, timelines.events_about(judge, request.GET.get("topic", ""))).qs
    form = MomentForm(request.GET)
    if at := form.is_valid() and form.cleaned_data["at"]:
        events = events.filter(at__lte=at)
    if kind:
        if kind not in FORMATS:
            raise Http404
        return timelines.export_timeline(request.actor, judge, events, kind)
    moment = timelines.as_of(request.actor, judge, at or timezone.now())
    shown = paginate(request, events)
    context = {
        "judge": judge,
        "page": shown,
        "entries": timelines.tell(request.actor, judge, list(shown)),
        "filters": HistoryForm(request.GET, request.actor.team, in_project=True),
        # A link's moment has a zone and microseconds, and a browser would show an empty field for it.
        "moment_form": form if form.errors else MomentForm(initial={"at": at}),
        "asked": bool(at),
        "moment": moment,
        "standings": [(each, overview.rates_of(each.record)) for each in moment.standings],
        "formats": FORMATS,
    }
    return render(request, "audit/timeline.html", context)


@page(Can.READ)
def certificate(request: PageRequest, slug: str, pk: int) -> HttpResponse:
    judge = judge_at(request, slug)
    decision = get_object_or_404(certificates.decisions_of(judge), pk=pk)
    return render(request, "audit/certificate.html", certificates.certificate_of(request.actor, judge, decision))


@page(Can.MANAGE)
def erase(request: PageRequest, slug: str, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry, set__project=request.project, set__slug=slug, pk=pk)

    def carry_out(reason: str) -> str:
        done = erasure.erase_item(request.actor, entry.item, reason)
        messages.success(request, f"The text is erased, with what quoted it (texts: {done.texts:,}).")
        return request.project.url("entries", slug)

    return form_page(
        request,
        ErasureForm(posted(request)),
        carry_out,
        "audit/erase.html",
        entry=entry,
        twins=len(erasure.origins_with_text_of(entry.item)) - 1,
        title=f"Erase the text of {entry.item}",
        action="Erase it for good",
        cancel=request.project.url("entries", slug),
    )
