from django.urls import path

from calibration.production import api, views
from calibration.production.audits import api as audits_api
from calibration.production.audits import views as audits
from calibration.production.flags import api as flags_api
from calibration.production.flags import views as flags
from calibration.production.growth import api as growth_api
from calibration.production.growth import views as growth
from calibration.production.rows import api as rows_api
from calibration.production.rows import views as rows
from calibration.production.trends import api as trends_api
from calibration.production.trends import views as trends
from labelling.sets.urls import SET
from registry.judges.urls import JUDGE
from registry.web.api import PROJECT

PRODUCTION = JUDGE + "production/"

urlpatterns = [
    path(PROJECT + "production/", views.production, name="production"),
    path(PRODUCTION, trends.monitor, name="monitor"),
    path(PRODUCTION + "settings/", views.settings, name="production-settings"),
    path(PRODUCTION + "send/", rows.send, name="send-verdicts"),
    path(PRODUCTION + "review/", rows.review, name="review-production"),
    path(PRODUCTION + "rows/", rows.rows, name="production-rows"),
    path(PRODUCTION + "rows/resume/", rows.judge_waiting, name="judge-waiting-rows"),
    path(PRODUCTION + "rows/<int:pk>/", rows.row, name="production-row"),
    path(PRODUCTION + "rows/<int:pk>/edit/", rows.edit, name="edit-production-row"),
    path(PRODUCTION + "rows/<int:pk>/erase/", rows.erase, name="erase-production-row"),
    path(PRODUCTION + "flags/", flags.flags, name="flags"),
    path(PRODUCTION + "flags/new/", flags.new_flag, name="new-flag"),
    path(PRODUCTION + "flags/settle/", flags.settle, name="settle-flags"),
    path(PRODUCTION + "flags/<int:pk>/", flags.flag, name="flag"),
    path(PRODUCTION + "audits/new/", audits.new_audit, name="new-audit-sample"),
    path(PRODUCTION + "audits/<int:number>/", audits.audit, name="audit-sample"),
    path(PRODUCTION + "audits/<int:number>/release/", audits.release, name="release-audit-sample"),
    path(PRODUCTION + "audits/<int:number>/calibrate/", audits.calibrate, name="calibrate-audit-sample"),
    path(PRODUCTION + "drift/", trends.check_drift, name="check-drift"),
    path(PRODUCTION + "drift/pick/", trends.pick, name="pick-unfamiliar"),
    path(JUDGE + "mistakes/", growth.mistakes, name="mistakes"),
    path(JUDGE + "mistakes/recalibrate/<str:set_slug>/", growth.recalibrate, name="recalibrate-grown"),
]

endpoints = {
    PRODUCTION + "rows": rows_api.ProductionRows,
    PRODUCTION + "flags": flags_api.Flags,
    PRODUCTION + "audits": audits_api.AuditSamples,
    PRODUCTION + "pass-rate": trends_api.PassRates,
    PRODUCTION + "drift": trends_api.Drift,
    PRODUCTION + "settings": api.ProductionSettings,
    JUDGE + "mistakes": growth_api.Mistakes,
    SET + "growth": growth_api.SetGrowth,
}
