"""Connections belong to the team. Their pages sit in a project, since that is where people need them."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from registry.connections import services
from registry.connections.forms import ConnectionForm
from registry.judges.providers import PROVIDERS
from registry.teams.roles import Can
from registry.web.pages import PageRequest, form_page, page, posted


@page(Can.READ)
def connections(request: PageRequest) -> HttpResponse:
    listed = request.actor.team.connections.order_by("archived", "name")
    return render(request, "connections/list.html", {"connections": listed})


@page(Can.MANAGE)
def new_connection(request: PageRequest) -> HttpResponse:
    def save(**data: Any) -> str:
        added = services.create_connection(request.actor, **data)
        messages.success(request, f"{added} is added. Name a model beside it, and press Test.")
        return request.project.url("connections")

    form = ConnectionForm(posted(request))
    return form_page(request, form, save, "connections/form.html", title="Connect a model", providers=PROVIDERS)


@page(Can.MANAGE)
def edit_connection(request: PageRequest, slug: str) -> HttpResponse:
    connection = get_object_or_404(request.actor.team.connections, slug=slug)

    def save(**data: Any) -> str:
        services.change_connection(request.actor, connection, **data)
        return request.project.url("connections")

    form, lead = ConnectionForm(posted(request), connection), "Leave the key empty to keep the stored one."
    return form_page(request, form, save, "connections/form.html", title=f"Edit {connection}", lead=lead)
