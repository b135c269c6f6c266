from django.urls import path

from calibration.bars import api, views
from registry.rubrics.urls import RUBRIC
from registry.teams.views import archive
from registry.web.api import PROJECT

BAR = PROJECT + "bars/<str:slug>/"

urlpatterns = [
    path(PROJECT + "bars/", views.bars, name="bars"),
    path(RUBRIC + "new-bar/", views.new_bar, name="new-bar"),
    path(BAR, views.bar, name="bar"),
    path(BAR + "edit/", views.edit_bar, name="edit-bar"),
    path(BAR + "archive/", archive, {"collection": "bars"}, name="archive-bar"),
]

endpoints = {PROJECT + "bars": api.Bars, BAR + "versions": api.BarVersions}
