"""What every page shares: finding the team and project in its address, and handing a form to a service."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from registry.errors import Refused
from registry.teams.access import actor_in, memberships_of, project_of, require
from registry.teams.models import Membership, Project, User
from registry.teams.roles import Can

View = Callable[..., HttpResponse]

ROWS_PER_PAGE = 50


class PageRequest(HttpRequest):
    user: User
    memberships: list[Membership]
    actor: Membership
    project: Project


def page(ability: Can) -> Callable[[View], View]:
    """Mark a view whose address starts with a team, and perhaps a project."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def scoped(request: PageRequest, team: str, project: str | None = None, **arguments: Any) -> HttpResponse:
            request.memberships = memberships_of(request.user)
            request.actor = actor_in(request.memberships, team)
            if project is not None:
                request.project = project_of(request.actor, project)
            require(request.actor, ability)
            return view(request, **arguments)

        return scoped

    return decorate


def button(ability: Can) -> Callable[[View], View]:
    """Mark a view that a button posts to. A refusal shows on the page that the button was on."""

    def decorate(view: View) -> View:
        @wraps(view)
        def pressed(request: PageRequest, **arguments: Any) -> HttpResponse:
            try:
                return view(request, **arguments)
            except Refused as refusal:
                messages.error(request, str(refusal))
                return go_back(request)

        return page(ability)(require_POST(pressed))

    return decorate


def go_back(request: PageRequest) -> HttpResponse:
    referrer = request.headers.get("Referer", "")
    here = referrer.startswith(request.build_absolute_uri("/"))
    return redirect(referrer if here else getattr(request, "project", request.actor.team))


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def form_page(
    request: HttpRequest,
    form: forms.BaseForm,
    save: Callable[..., Any],
    template: str = "form.html",
    **context: Any,
) -> HttpResponse:
    """Show a form, or pass its cleaned data to `save`, which returns where to go next or the page to show."""
    if form.is_valid():
        try:
            result = save(**form.cleaned_data)
            return result if isinstance(result, HttpResponse) else redirect(result)
        except Refused as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
    return render(request, template, {"form": form, **context})


def paginate(request: HttpRequest, rows: Any, per_page: int = ROWS_PER_PAGE) -> Page:
    return Paginator(rows, per_page).get_page(request.GET.get("page"))


def asked_number(request: HttpRequest, name: str) -> int | None:
    value = request.GET.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else None
