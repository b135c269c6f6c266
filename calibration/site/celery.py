from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["filesystem"] = "calibration.site.broker:Transport"

app = Celery("judge-registry", include=["calibration.site.serving.tasks", "calibration.site.serving.pulse"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
