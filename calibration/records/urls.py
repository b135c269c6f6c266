from django.urls import path

from calibration.records import api, views
from registry.judges.urls import JUDGE

CALIBRATION = JUDGE + "calibrations/<int:number>/"

urlpatterns = [
    path(JUDGE + "calibrate/", views.calibrate, name="calibrate"),
    path(CALIBRATION, views.calibration, name="calibration"),
    path(CALIBRATION + "resume/", views.resume, name="resume-calibration"),
    path(CALIBRATION + "rows/", views.rows, name="record-rows"),
    path(CALIBRATION + "rows/<int:pk>/", views.row, name="record-row"),
]

endpoints = {JUDGE + "calibrations": api.Calibrations, CALIBRATION + "rows": api.RecordRows}
