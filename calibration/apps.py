from importlib import import_module

from django.apps import AppConfig

JOB_HANDLERS = ["labelling.sets.freezing", "calibration.imports.jobs", "calibration.records.jobs"]


class CalibrationConfig(AppConfig):
    name = "calibration"

    def ready(self) -> None:
        for module in ["calibration.site.celery", *JOB_HANDLERS]:
            import_module(module)
