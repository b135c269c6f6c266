from django.urls import path

from registry.history import api, views
from registry.web.api import PROJECT, TEAM

urlpatterns = [
    path(TEAM + "history/", views.history, name="history"),
    path(PROJECT + "history/", views.history, name="project-history"),
    path(TEAM + "checkpoint/", views.download_checkpoint, name="checkpoint"),
]

endpoints = {TEAM + "events": api.Events, TEAM + "checkpoint": api.Checkpoint}
