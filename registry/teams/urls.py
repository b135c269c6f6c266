from allauth.account import views as accounts
from django.conf import settings
from django.urls import path, re_path

from registry.teams import api, joining_views, views
from registry.web.api import PROJECT, TEAM

urlpatterns = [
    path("accounts/login/", accounts.login, name="account_login"),
    path("accounts/logout/", accounts.logout, name="account_logout"),
    path("accounts/inactive/", accounts.account_inactive, name="account_inactive"),
    path("accounts/password/", accounts.password_change, name="account_change_password"),
    path("accounts/password/set/", accounts.password_set, name="account_set_password"),
    path("enter/<str:secret>/", joining_views.enter, name="enter"),
    path("join/<str:secret>/", joining_views.join, name="join"),
    path("new-team/", views.new_team, name="new-team"),
    path(TEAM, views.team, name="team"),
    path(TEAM + "new-project/", views.new_project, name="new-project"),
    path(TEAM + "invite/", views.invite, name="invite"),
    path(TEAM + "invitations/<int:pk>/withdraw/", views.withdraw_invitation, name="withdraw-invitation"),
    path(TEAM + "members/<int:pk>/", views.change_member, name="change-member"),
    path(TEAM + "tokens/", views.token_list, name="tokens"),
    path(TEAM + "tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path(PROJECT + "archive/", views.archive, name="archive-project"),
]

if settings.CAN_SEND_MAIL:
    urlpatterns += [
        path("accounts/reset/", accounts.password_reset, name="account_reset_password"),
        path("accounts/reset/sent/", accounts.password_reset_done, name="account_reset_password_done"),
        path(
            "accounts/reset/done/", accounts.password_reset_from_key_done, name="account_reset_password_from_key_done"
        ),
        re_path(
            r"^accounts/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
            accounts.password_reset_from_key,
            name="account_reset_password_from_key",
        ),
    ]

endpoints = {
    "teams": api.Teams,
    TEAM + "projects": api.Projects,
    TEAM + "members": api.Members,
    TEAM + "invitations": api.Invitations,
    TEAM + "tokens": api.Tokens,
}
