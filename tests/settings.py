"""The product's settings, in a data folder of their own for each test process."""

import atexit
import gc
import os
import shutil
import tempfile
from pathlib import Path

# As the command sets them.
gc.set_threshold(100_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_home = Path(tempfile.mkdtemp(prefix="judge-registry-tests-"))
atexit.register(shutil.rmtree, _home, ignore_errors=True)

# A developer's own installation must not leak in. DATABASE_URL stays: it switches the tests to PostgreSQL.
for _name in [name for name in os.environ if name.startswith(("JUDGE_REGISTRY_", "CELERY_", "EMAIL_URL"))]:
    del os.environ[_name]
os.environ["JUDGE_REGISTRY_HOME"] = str(_home)

from calibration.site.settings import *  # noqa: E402, F403
from calibration.site.settings import DATABASES  # noqa: E402

_database = DATABASES["default"]
# Its tables come from the models, as a new installation's do.
_database["TEST"] = {"MIGRATE": False}
if _database["ENGINE"].endswith("sqlite3"):
    # A file, since threads that share an in-memory database fail where they should wait.
    _database["TEST"]["NAME"] = str(_home / "test.sqlite3")
    _database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    # A thread's lasting connection would keep the test database from being dropped.
    _database["CONN_MAX_AGE"] = 0

MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client lists every static file.
WHITENOISE_AUTOREFRESH = True
