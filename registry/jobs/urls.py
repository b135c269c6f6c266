from django.urls import path

from registry.jobs import api, views
from registry.web.api import PROJECT

urlpatterns = [
    path(PROJECT + "jobs/<int:pk>/", views.job, name="job"),
    path(PROJECT + "jobs/<int:pk>/cancel/", views.cancel, name="cancel-job"),
]

endpoints = {PROJECT + "jobs": api.Jobs}
