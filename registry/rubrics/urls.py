from django.urls import path

from registry.rubrics import api, views
from registry.teams.views import archive
from registry.web.api import PROJECT

RUBRIC = PROJECT + "rubrics/<str:slug>/"

urlpatterns = [
    path(PROJECT + "rubrics/", views.rubrics, name="rubrics"),
    path(PROJECT + "new-rubric/", views.new_rubric, name="new-rubric"),
    path(RUBRIC, views.rubric, name="rubric"),
    path(RUBRIC + "edit/", views.edit_rubric, name="edit-rubric"),
    path(RUBRIC + "archive/", archive, {"collection": "rubrics"}, name="archive-rubric"),
]

endpoints = {PROJECT + "rubrics": api.Rubrics, RUBRIC + "versions": api.RubricVersions}
