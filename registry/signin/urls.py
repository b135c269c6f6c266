from typing import Any

from allauth.account import views as accounts
from allauth.socialaccount.providers.openid_connect import views as openid
from django.urls import include, path

urlpatterns = [
    path("accounts/confirm/", accounts.reauthenticate, name="account_reauthenticate"),
    path("accounts/two-factor/", include("allauth.mfa.urls")),
    path("accounts/<slug:provider_id>/start/", openid.login, name="openid_connect_login"),
    path("accounts/<slug:provider_id>/callback/", openid.callback, name="openid_connect_callback"),
]

endpoints: dict[str, Any] = {}
