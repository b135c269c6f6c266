from django.urls import path

from calibration.decisions import api, views
from calibration.records.urls import CALIBRATION
from registry.judges.urls import JUDGE
from registry.web.api import PROJECT, TEAM

urlpatterns = [
    path(CALIBRATION + "approve/", views.grant, {"kind": "approve"}, name="approve"),
    path(CALIBRATION + "override/", views.grant, {"kind": "override"}, name="override"),
    path(CALIBRATION + "reject/", views.reject, name="reject"),
    path(JUDGE + "versions/<int:number>/revoke/", views.revoke, name="revoke"),
    path(JUDGE + "decisions/<int:pk>/confirm/", views.confirm, name="confirm-decision"),
    path(PROJECT + "scope-change/", views.scope_change, name="scope-change"),
    path(PROJECT + "gate/", views.gate_log, name="gate"),
    path(TEAM + "policy/", views.policy, name="policy"),
]

endpoints = {
    JUDGE + "decisions": api.Decisions,
    CALIBRATION + "readiness": api.Readiness,
    PROJECT + "scope-changes": api.ScopeChanges,
    PROJECT + "gate-answers": api.GateAnswers,
    TEAM + "policy": api.Policies,
    "gate/<str:team>/<str:project>": api.ProjectGate,
    "gate/<str:team>/<str:project>/<str:slug>": api.JudgeGate,
}
