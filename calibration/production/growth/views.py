from collections import Counter

from django.http import HttpResponse
from django.shortcuts import redirect, render

from calibration.production.growth import services
from calibration.production.pages import asked_version, through_window
from calibration.production.window import Window
from labelling.sets.views import set_at
from registry.teams.roles import Can
from registry.web.pages import PageRequest, button, page, paginate


@page(Can.READ)
@through_window
def mistakes(request: PageRequest, window: Window) -> HttpResponse:
    entries, now = services.mistakes(window, window.judge), request.GET.get("now")
    shown = paginate(request, entries.filter(now=now) if now in services.NOW else entries)
    counts = Counter(entries.order_by().values_list("now", flat=True))
    context = {
        "judge": window.judge,
        "counts": {"all": counts.total()} | {each: counts[each] for each in services.NOW},
        "page": shown,
        "entries": services.with_history(window, window.judge, shown),
        "grown": services.grown_sets(window.judge),
    }
    return render(request, "production/mistakes.html", context)


@button(Can.EDIT)
@through_window
def recalibrate(request: PageRequest, window: Window, set_slug: str) -> HttpResponse:
    version = asked_version(request, window.judge)
    return redirect(services.recalibrate(request.actor, version, set_at(request, set_slug))[0])
