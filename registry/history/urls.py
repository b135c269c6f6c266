from django.urls import path

from registry.history import api, views
from registry.web.api import PROJECT, TEAM

urlpatterns = [
    path(TEAM + "history/", views.history, name="history"),
    path(PROJECT + "history/", views.history, name="project-history"),
]

endpoints = {TEAM + "events": api.Events}
