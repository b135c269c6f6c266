from importlib import import_module

from django.apps import AppConfig

from registry.subjects import parts


class CalibrationConfig(AppConfig):
    name = "calibration"

    def ready(self) -> None:
        import_module("calibration.site.celery")
        parts("jobs")
