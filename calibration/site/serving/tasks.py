"""What a worker loads before it forks: every kind of job, and the one task that runs them."""

from celery import shared_task

from registry.jobs.services import TASK
from registry.jobs.worker import work
from registry.subjects import parts

parts("jobs")
shared_task(name=TASK)(work)
