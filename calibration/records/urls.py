from django.urls import path

from calibration.records import api, views
from registry.judges.urls import JUDGE
from registry.web.api import PROJECT, TEAM

CALIBRATION = JUDGE + "calibrations/<int:number>/"

urlpatterns = [
    path(JUDGE + "calibrate/", views.calibrate, name="calibrate"),
    path(JUDGE + "estimate/", views.estimate, name="estimate"),
    path(PROJECT + "recalibrate/", views.recalibrate, name="recalibrate"),
    path(CALIBRATION + "retry/", views.retry_errors, name="retry-errors"),
    path(CALIBRATION, views.calibration, name="calibration"),
    path(CALIBRATION + "resume/", views.resume, name="resume-calibration"),
    path(CALIBRATION + "rows/", views.rows, name="record-rows"),
    path(CALIBRATION + "rows/<int:pk>/", views.row, name="record-row"),
]

endpoints = {
    JUDGE + "calibrations": api.Calibrations,
    CALIBRATION + "rows": api.RecordRows,
    TEAM + "recalibrations": api.Recalibrations,
}
