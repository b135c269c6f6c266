"""The worker process: Celery, with a forked process for each job that runs at once."""

import gc
import logging
import os
import time
import warnings
from typing import Any

from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import setup_logging, task_postrun, task_prerun, worker_init, worker_ready

from calibration.site.celery import app
from calibration.site.serving.children import end_with_parent, report_ready
from registry.memory import with_rare_cycle_collection
lazy from registry.jobs.services import TASK

logger = logging.getLogger("calibration.site.serving.worker")


@with_rare_cycle_collection()
def work() -> None:
    # Django's checks would load every view, which no job needs.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Its advice to root, as in a container, is an option that these commands don't have.
    warnings.simplefilter("ignore", SecurityWarning)
    # It asks for a choice that the settings have made: jobs go on while the broker is away.
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    app.worker_main(
        ["--quiet", "worker", "--pool=prefork", "--without-heartbeat", "--without-gossip", "--without-mingle"]
    )


@worker_init.connect
def _freeze(**details: Any) -> None:
    """The collector then leaves all that is loaded alone, so the forks go on sharing its memory."""
    gc.freeze()


@setup_logging.connect
def _keep_our_logging(**details: Any) -> None:
    """With a receiver here, Celery leaves the logging as the settings made it."""


@task_prerun.connect
def _log_start(task: Any, args: list[Any], **details: Any) -> None:
    task.request.began = time.monotonic()
    if _is_job(task):
        logger.info("Job %s was received.", args[0], extra={"facts": {"job": args[0]}})


@task_postrun.connect
def _log_end(task: Any, args: list[Any], **details: Any) -> None:
    if _is_job(task):
        facts = {"job": args[0], "ms": round((time.monotonic() - task.request.began) * 1000, 1)}
        logger.info("Job %s has left this worker.", args[0], extra={"facts": facts})


def _is_job(task: Any) -> bool:
    return task.name == TASK


if __name__ == "__main__":
    end_with_parent()
    worker_ready.connect(report_ready)
    work()
