from django.urls import path

from calibration.records.urls import CALIBRATION
from calibration.review import api, views
from registry.web.api import PROJECT

urlpatterns = [
    path(CALIBRATION + "disagreements/", views.disagreements, name="disagreements"),
    path(CALIBRATION + "disagreements/cause/", views.group_cause, name="group-cause"),
    path(CALIBRATION + "rows/<int:pk>/cause/", views.cause, name="cause"),
    path(CALIBRATION + "rows/<int:pk>/rerun/", views.rerun, name="rerun"),
    path(CALIBRATION + "suggest/", views.suggest, name="suggest"),
    path(CALIBRATION + "suggestions/<int:pk>/", views.suggestion, name="suggestion"),
    path(PROJECT + "compare/", views.compare, name="compare"),
]

endpoints = {
    CALIBRATION + "disagreements": api.Disagreements,
    CALIBRATION + "suggestions": api.Suggestions,
    PROJECT + "comparison": api.Comparisons,
}
