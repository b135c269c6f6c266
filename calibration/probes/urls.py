from django.urls import path

from calibration.probes import api, views
from calibration.records.urls import CALIBRATION

NEW, PROBE = CALIBRATION + "probe-for/<slug:kind>/", CALIBRATION + "probes/<int:probe>/"

urlpatterns = [
    path(NEW, views.new_probe, name="new-probe"),
    path(NEW + "estimate/", views.estimate, name="probe-estimate"),
    path(PROBE, views.probe_page, name="probe"),
    path(PROBE + "resume/", views.resume, name="resume-probe"),
    path(PROBE + "verdicts/", views.verdicts, name="probe-verdicts"),
    path(PROBE + "rows.<slug:kind>", views.download, name="probe-file"),
]

endpoints = {CALIBRATION + "probes": api.Probes, PROBE + "rows": api.ProbeRows, PROBE + "file": api.ProbeFile}
