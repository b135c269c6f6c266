"""Signs of life across machines. The scheduler leaves one, and sends a worker a message to leave another."""

from django.core.cache import cache

from calibration.site.celery import app

EVERY_SECONDS = 10
_LASTS_SECONDS = 60


@app.task(name="site.pulse", expires=_LASTS_SECONDS)
def leave_pulse(part: str) -> None:
    cache.set(f"pulse:{part}", True, _LASTS_SECONDS)


def has_pulse(part: str) -> bool:
    return cache.get(f"pulse:{part}", False)
