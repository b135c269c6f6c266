"""A job that runs until the file `go-<target>` appears in the data folder, and then writes `done-<target>`."""

import time

from django.conf import settings

from registry.jobs.worker import handles


@handles("waiting")
def wait(lease):
    target = lease.job.target
    (settings.HOME / f"started-{target}").touch()
    while not (settings.HOME / f"go-{target}").exists():
        time.sleep(0.05)
    with lease.finishing():
        (settings.HOME / f"done-{target}").touch()
