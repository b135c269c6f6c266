from typing import Any

from django.contrib import messages
from django.views.decorators.http import require_GET

from calibration.exports.finding import export_at
from registry.errors import Refused
from registry.teams.roles import Can
from registry.web.pages import PageRequest, go_back, page


@page(Can.READ)
@require_GET
def download(request: PageRequest, **address: Any) -> Any:
    try:
        return export_at(request.actor, request.project, **address).response()
    except Refused as refusal:
        messages.error(request, str(refusal))
        return go_back(request)
