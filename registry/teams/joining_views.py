"""The pages behind one-use links. Opening a link changes nothing, since chat apps open links to preview them."""

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from registry.teams import joining
from registry.teams.adapter import sign_in
from registry.teams.forms import AccountForm, FirstUserForm, PasswordForm
from registry.teams.models import Invitation, SignInLink, User
from registry.teams.secrets import find_secret
from registry.web.forms import PageForm
from registry.web.pages import form_page, posted


def enter(request: HttpRequest, secret: str) -> HttpResponse:
    link = find_secret(SignInLink.objects.exclude(user__is_active=False), secret)
    if link is None:
        return _dead_link(request)
    if link.user is None:
        return _first_user(request, link)
    user = link.user
    if link.reusable:
        return sign_in(request, user, link.destination)

    def set_password(password: str) -> HttpResponse:
        joining.reset_password(link, user, password)
        return sign_in(request, user, link.destination)

    title = f"Choose a password for {user.email}"
    return form_page(request, PasswordForm(posted(request)), set_password, title=title, action="Save it and sign in")


def _first_user(request: HttpRequest, link: SignInLink) -> HttpResponse:
    def create(name: str, email: str, password: str, team: str, project: str) -> HttpResponse:
        user = joining.new_user(email, name, password)
        created = joining.create_first_user(link, user, team, project)
        return sign_in(request, user, created.get_absolute_url())

    return form_page(
        request,
        FirstUserForm(posted(request)),
        create,
        title="Welcome to Judge Registry",
        lead="You will be this installation’s operator, and the owner of its first team.",
        action="Create my account",
    )


def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = find_secret(Invitation.objects.select_related("team"), secret)
    if invitation is None:
        return _dead_link(request)
    signed_in = request.user if isinstance(request.user, User) else None
    if not signed_in and User.objects.filter(email=invitation.email).exists():
        return redirect_to_login(request.path)
    team_page = invitation.team.get_absolute_url()
    if not signed_in and settings.OIDC_REQUIRED:
        return redirect_to_login(team_page)

    def accept(name: str = "", password: str = "") -> HttpResponse:
        user = signed_in or joining.new_user(invitation.email, name, password)
        joining.accept_invitation(invitation, user)
        return redirect(team_page) if signed_in else sign_in(request, user, team_page)

    return form_page(
        request,
        (PageForm if signed_in else AccountForm)(posted(request)),
        accept,
        "account/join.html",
        team_page=team_page,
        title=f"Join {invitation.team}",
        lead=f"{invitation.invited_by} invited {invitation.email}, as {invitation.role}.",
        action="Join the team",
    )


def _dead_link(request: HttpRequest) -> HttpResponse:
    message = "It has been used, withdrawn or replaced, or it has expired. Ask whoever sent it for a new one."
    return render(request, "notice.html", {"title": "This link no longer works", "message": message}, status=404)
