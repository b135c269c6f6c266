from typing import Any

from django.db.models import Count, Max, QuerySet, Sum
from django.http import HttpResponse
from django.shortcuts import render

from calibration.production import streams
from calibration.production.forms import SettingsForm
from calibration.production.models import DayCount, DriftCheck, Flag, ProductionRow
from calibration.production.pages import address, through_window
from calibration.production.rows.reviewing import TO_REVIEW
from calibration.production.window import Window, require_reader
from registry.teams.roles import Can
from registry.web.pages import PageRequest, form_page, page, posted


def _by_judge(rows: QuerySet[Any], path: str, total: Any) -> dict[int, Any]:
    return dict(rows.order_by().values_list(path).annotate(total=total))


@page(Can.ENTER)
def production(request: PageRequest) -> HttpResponse:
    require_reader(request.actor, project := request.project)
    judges = list(project.judges.filter(archived=False))
    days = DayCount.objects.filter(version__judge__project=project)
    columns = {
        "verdicts": _by_judge(days, "version__judge", Sum("count")),
        "last": _by_judge(days, "version__judge", Max("day")),
        "queue": _by_judge(ProductionRow.objects.filter(TO_REVIEW, judge__project=project), "judge", Count("id")),
        "flags": _by_judge(Flag.objects.filter(judge__project=project, state=Flag.State.OPEN), "judge", Count("id")),
    }
    checks = DriftCheck.objects.filter(version__judge__project=project, drifted=True)
    drifted = set(checks.values_list("version__judge", "version__number"))
    lines = [
        {"judge": judge, "drifted": (judge.pk, judge.live) in drifted}
        | {name: found.get(judge.pk, 0) for name, found in columns.items()}
        for judge in sorted(judges, key=lambda judge: judge.pk not in columns["verdicts"])
    ]
    return render(request, "production/production.html", {"lines": lines})


@page(Can.EDIT)
@through_window
def settings(request: PageRequest, window: Window) -> HttpResponse:
    judge, back = window.judge, address(window.judge, "monitor")
    stream = streams.stream_of(judge)

    def save(**data: Any) -> str:
        streams.configure(request.actor, judge, **data)
        return back

    form = SettingsForm(posted(request), initial={name: getattr(stream, name) for name in streams.SETTINGS})
    return form_page(request, form, save, title=f"Production settings of {judge}", cancel=back, tab="production")
