import time

from django.db import connection

from calibration.production.erasing import SCRUB_JOB
from registry.errors import Refused
from registry.jobs.worker import Lease, handles

_TRIES = 5


@handles(SCRUB_JOB)
def _scrub(lease: Lease) -> None:
    """SQLite keeps old text in free pages and in its log, until the file is rebuilt and the log emptied."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            for _ in range(_TRIES):
                if not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    break
                time.sleep(1)
            else:
                raise Refused(
                    "The text is erased, but a long reader keeps a copy in the database's log. "
                    "Restart the server, which empties the log."
                )
    with lease.finishing():
        lease.leave(page=lease.job.project.get_absolute_url())
