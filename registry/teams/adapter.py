"""Every way in ends in allauth's sign-in, which asks for the second factor."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from registry.teams.models import User


class InvitationOnly(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def pre_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse | None:
        # The operator is exempt, so as to get in while the provider is down.
        if settings.OIDC_REQUIRED and not (user.is_superuser or (details["signal_kwargs"] or {}).get("by_provider")):
            messages.error(request, "This installation takes single sign-on only.")
            return redirect("account_login")
        return super().pre_login(request, user, **details)


def sign_in(request: HttpRequest, user: User, destination: str | None, by_provider: bool = False) -> HttpResponse:
    if request.user.is_authenticated:
        logout(request)
    return perform_login(request, user, redirect_url=destination, signal_kwargs={"by_provider": by_provider})


def turn_away(request: HttpRequest, message: str) -> HttpResponse:
    return render(request, "notice.html", {"title": "Signing in did not work", "message": message}, status=403)
