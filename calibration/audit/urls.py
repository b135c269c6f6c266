from django.urls import path

from calibration.audit import api, views
from labelling.sets.urls import SET
from registry.judges.urls import JUDGE
from registry.web.api import PROJECT, TEAM

urlpatterns = [
    path("audit/", views.home, name="audit-home"),
    path(TEAM + "evidence/", views.evidence, name="evidence"),
    path(TEAM + "evidence/bundle/", views.download_bundle, name="bundle"),
    path(JUDGE + "timeline/", views.timeline, name="timeline"),
    path(JUDGE + "timeline/export/<str:kind>/", views.timeline, name="export-timeline"),
    path(JUDGE + "decisions/<int:pk>/certificate/", views.certificate, name="certificate"),
    path(SET + "rows/<int:pk>/erase/", views.erase, name="erase"),
]

endpoints = {
    TEAM + "audit": api.Audit,
    TEAM + "evidence": api.Evidence,
    JUDGE + "timeline": api.Timeline,
    JUDGE + "timeline/export": api.TimelineExport,
    JUDGE + "as-of": api.AsOf,
    JUDGE + "certificates": api.Certificates,
    PROJECT + "erasures": api.Erasures,
}
