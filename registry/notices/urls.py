from django.urls import path

from registry.notices import api, views
from registry.web.api import TEAM

urlpatterns = [
    path(TEAM + "notices/", views.notices, name="notices"),
    path(TEAM + "notices/read/", views.mark_read, name="read-notices"),
    path(TEAM + "webhooks/<int:pk>/remove/", views.remove_webhook, name="remove-webhook"),
]

endpoints = {TEAM + "notices": api.Notices, TEAM + "webhooks": api.Webhooks}
