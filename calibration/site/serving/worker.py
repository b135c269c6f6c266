"""The worker process: Celery, with a forked process for each job that runs at once."""

import os
import warnings

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready

from calibration.site.celery import app
from calibration.site.serving.children import end_with_parent, report_ready

if __name__ == "__main__":
    end_with_parent()
    # Django's checks would load every view, which no job needs.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Its advice to root, as in a container, is an option that `serve` doesn't have.
    warnings.simplefilter("ignore", SecurityWarning)
    worker_ready.connect(report_ready)
    app.worker_main(
        ["--quiet", "worker", "--pool=prefork", "--without-heartbeat", "--without-gossip", "--without-mingle"]
    )
