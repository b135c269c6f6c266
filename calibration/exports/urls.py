from django.urls import path

from calibration.exports import api, views
from calibration.records.urls import CALIBRATION
from labelling.sets.urls import SET
from registry.judges.urls import JUDGE

_EXPORTS = {
    "export-set": (SET + "export", api.SetExport),
    "export-set-version": (SET + "versions/<int:number>/export", api.SetVersionExport),
    "export-verdicts": (JUDGE + "versions/<int:number>/verdicts/export", api.VerdictsExport),
    "export-figures": (CALIBRATION + "figures/export", api.FiguresExport),
    "export-record-rows": (CALIBRATION + "rows/export", api.RecordRowsExport),
}

urlpatterns = [
    path(f"{prefix}/<str:kind>/", views.download, {"what": endpoint.what}, name=name)
    for name, (prefix, endpoint) in _EXPORTS.items()
]

endpoints = dict(_EXPORTS.values())
