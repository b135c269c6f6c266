from django.urls import path

from registry.judges import api, views
from registry.teams.views import archive
from registry.web.api import PROJECT

JUDGE = PROJECT + "judges/<str:slug>/"

urlpatterns = [
    path(PROJECT + "new-judge/", views.new_judge, name="new-judge"),
    path(JUDGE, views.judge, name="judge"),
    path(JUDGE + "edit/", views.edit_judge, name="edit-judge"),
    path(JUDGE + "follow-rubric/", views.follow_rubric, name="follow-rubric"),
    path(JUDGE + "versions/<int:number>/live/", views.make_live, name="make-live"),
    path(JUDGE + "archive/", archive, {"collection": "judges"}, name="archive-judge"),
]

endpoints = {PROJECT + "judges": api.Judges, JUDGE + "versions": api.JudgeVersions}
