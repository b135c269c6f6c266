"""A team's pages: projects, members and tokens."""

from datetime import date
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from registry.teams import joining, services, tokens
from registry.teams.access import may_start_team
from registry.teams.forms import RoleForm, TokenForm
from registry.teams.models import Secret
from registry.teams.roles import ROLE_SUMMARIES, Can, Role
from registry.terms.forms import InvitationWithTermForm
from registry.web.forms import NameForm
from registry.web.pages import PageRequest, button, form_page, go_back, page, posted


@login_required
def new_team(request: PageRequest) -> HttpResponse:
    if not may_start_team(request.user):
        raise PermissionDenied(services.WHO_STARTS_TEAMS)
    return form_page(
        request,
        NameForm(posted(request)),
        lambda name: services.create_team(request.user, name).team,
        title="Start a team",
        lead="Teams are sealed from each other: each has its own members, projects and history.",
        action="Start the team",
        cancel=reverse("home"),
    )


@page(Can.ENTER)
def team(request: PageRequest) -> HttpResponse:
    projects = request.actor.team.projects.order_by("archived", "name")
    context: dict[str, Any] = {"projects": projects, "roles": ROLE_SUMMARIES}
    if request.actor.can(Can.READ):
        context["members"] = services.people_in(request.actor.team).select_related("term")
    if request.actor.can(Can.MANAGE):
        invitations = request.actor.team.invitations.filter(Secret.in_force())
        context["invitations"] = invitations.select_related("term").order_by("email")
    return render(request, "teams/team.html", context)


@page(Can.EDIT)
def new_project(request: PageRequest) -> HttpResponse:
    return form_page(
        request,
        NameForm(posted(request)),
        lambda name: services.create_project(request.actor, name),
        title="New project",
        lead="A project holds the rubrics, judges and sets of one product.",
        action="Create the project",
        cancel=request.actor.team.get_absolute_url(),
    )


@button(Can.EDIT)
def archive(request: PageRequest, collection: str = "", slug: str = "") -> HttpResponse:
    """Archive a project or, given a collection such as `judges`, one thing in it; or bring it back."""
    target = get_object_or_404(getattr(request.project, collection), slug=slug) if collection else request.project
    services.set_archived(request.actor, target, request.POST.get("archived") == "yes")
    return go_back(request)


@page(Can.MANAGE)
def invite(request: PageRequest) -> HttpResponse:
    def show_link(email: str, role: str, last_day: date | None) -> HttpResponse:
        _, link = joining.invite(request.actor, email, role, last_day if role == Role.AUDITOR else None)
        advice = f"Send this link to {email}. It works once, within {joining.INVITATION_LIFETIME.days} days."
        context = {"title": "The invitation is ready", "secret": link, "advice": advice, "back": "team"}
        local = urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")
        return render(request, "teams/secret.html", {**context, "local": local})

    return form_page(
        request,
        InvitationWithTermForm(posted(request)),
        show_link,
        title="Invite someone",
        lead="You get a link to send them. No mail is sent from here.",
        action="Make the link",
        cancel=request.actor.team.get_absolute_url(),
    )


@button(Can.MANAGE)
def withdraw_invitation(request: PageRequest, pk: int) -> HttpResponse:
    joining.withdraw_invitation(request.actor, get_object_or_404(request.actor.team.invitations, pk=pk))
    return go_back(request)


@button(Can.MANAGE)
def change_member(request: PageRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(services.people_in(request.actor.team), pk=pk)
    if "remove" in request.POST:
        services.remove_member(request.actor, member)
        messages.success(request, f"{member} has left the team. Their labels and history stay.")
        return redirect("home" if member == request.actor else request.actor.team)
    if (form := RoleForm(request.POST)).is_valid():
        services.change_role(request.actor, member, form.cleaned_data["role"])
        messages.success(request, f"{member}’s role is now {member.role}.")
    return go_back(request)


@page(Can.ENTER)
def token_list(request: PageRequest) -> HttpResponse:
    def show_token(name: str, days: int | None, role: str = "") -> HttpResponse:
        _, secret = tokens.create_token(request.actor, name, days, role)
        advice = "Send it in the header “Authorization: Bearer …”."
        context = {"title": "The token is ready", "secret": secret, "advice": advice, "back": "tokens"}
        return render(request, "teams/secret.html", context)

    form = TokenForm(posted(request), for_team=request.actor.can(Can.MANAGE))
    return form_page(request, form, show_token, "teams/tokens.html", tokens=tokens.tokens_for(request.actor))


@button(Can.ENTER)
def revoke_token(request: PageRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(tokens.tokens_for(request.actor), pk=pk)
    tokens.revoke_token(request.actor, token)
    messages.success(request, f"The token “{token.name}” is revoked.")
    return redirect("tokens", request.actor.team.slug)
