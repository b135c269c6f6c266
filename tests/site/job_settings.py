"""The product's settings, with one more kind of job for a real worker."""

from calibration.site.settings import *  # noqa: F403

CELERY_IMPORTS = ["tests.site.waiting_job"]
