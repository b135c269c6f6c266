from django.urls import path

from calibration.runs import api, views
from registry.connections.urls import CONNECTION
from registry.judges.urls import JUDGE
from registry.web.api import PROJECT

urlpatterns = [
    path(PROJECT + "new-judge/try/", views.try_judge, name="try-new-judge"),
    path(JUDGE + "try/", views.try_judge, name="try-judge"),
    path(PROJECT + "trials/<int:pk>/", views.trial, name="trial"),
    path(JUDGE + "files/<int:number>/", views.judge_file, name="judge-file"),
    path(CONNECTION + "test/", views.test_connection, name="test-connection"),
]

endpoints = {
    PROJECT + "judge-files": api.JudgeFiles,
    JUDGE + "files": api.VersionFiles,
    PROJECT + "trials": api.Trials,
    CONNECTION + "test": api.ConnectionTests,
}
