from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from calibration.raters.comparing import compare_raters
from calibration.records import display
from calibration.stats.catalogue import FIGURES
from labelling.exposure.door import Door
from labelling.queue.adjudicating import disputes
from labelling.sets.views import set_at
from registry.teams.roles import Can
from registry.web.pages import PageRequest, page


def _with_lines(part: dict[str, Any]) -> dict[str, Any]:
    lines = [display.line(FIGURES[name], found)._replace(rows="") for name, found in part["figures"].items()]
    return part | {"lines": lines}


@page(Can.READ)
def raters(request: PageRequest, slug: str) -> HttpResponse:
    found = set_at(request, slug)
    door = Door(request.actor, found.rubric)
    result = compare_raters(door, found)
    context = {
        "set": found,
        "whole": _with_lines(result),
        "disputed": disputes(door, found).exists(),
        "owes": door.owes(found.entries.all()),
        "pairs": display.pair_lines({" and ".join(pair["raters"]): pair for pair in result["pairs"]}),
        "criteria": list(map(_with_lines, result["criteria"])),
        "slices": list(map(_with_lines, result["slices"])),
    }
    return render(request, "raters/raters.html", context)
