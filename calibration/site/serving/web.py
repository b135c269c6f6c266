"""The web process: gunicorn, on a socket that is already open."""

import gc
import sys
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
lazy from django.conf import settings
lazy from django.urls import reverse

from calibration.site.serving.children import end_with_parent, report_ready
from registry.memory import with_rare_cycle_collection


class Log(Logger):
    def setup(self, cfg: Any) -> None:
        """Gunicorn's lines go where the settings send all others."""
        self.error_log.propagate = True


class Web(BaseApplication):
    def __init__(self, descriptor: int, **options: Any) -> None:
        self._options = {"bind": f"fd://{descriptor}", **options}
        super().__init__()

    def load_config(self) -> None:
        options = {
            "worker_class": "gthread",
            "workers": settings.WEB_PROCESSES,
            "threads": 8,
            # Longer than a proxy's usual 60 s, so that the proxy is the one to close.
            "keepalive": 75,
            # This watches a process, not a request, so a slow upload may take longer still.
            "timeout": 600,
            # A browser's idle connection holds up every stop for this long.
            "graceful_timeout": 1,
            "limit_request_line": 8190,
            "preload_app": True,
            "control_socket_disable": True,
            "logger_class": Log,
            # Whatever the command set, collect often: a request's body, of up to 20 MB, is held by a cycle.
            "post_fork": lambda server, worker: gc.set_threshold(2000),
        }
        for name, value in (options | self._options).items():
            self.cfg.set(name, value)

    @with_rare_cycle_collection()
    def load(self) -> Any:
        from calibration.site.wsgi import application

        # Loads every view before the fork, so that no first request waits for it.
        reverse("health")
        # The collector then leaves all this alone, so the forks go on sharing its memory, and end quickly.
        gc.freeze()
        return application


if __name__ == "__main__":
    end_with_parent()
    Web(int(sys.argv[1]), when_ready=lambda server: report_ready()).run()
