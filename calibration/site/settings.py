"""Safe with no configuration. docs/operating.md lists the environment variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP

from calibration.site.home import URL_VARIABLE, home_folder, is_shared, key, public_url, require_keys
from calibration.site.serving.logs import FORMAT_VARIABLE, LEVEL_VARIABLE, logging_settings
from labelling.tables.limits import MOST_BYTES
from registry.signin.provider import providers

env = environ.Env()


def _number(variable: str, default: int, least: int = 1) -> int:
    given = env.str(variable, "") or str(default)
    if not given.isdecimal() or int(given) < least:
        raise ValueError(f"{variable} is “{given}”. Give a whole number, from {least} up.")
    return int(given)


def _mailer(url: dict[str, Any]) -> dict[str, Any]:
    """django-environ gives the names of the settings that mailers replace."""
    names = {"HOST": "host", "PORT": "port", "HOST_USER": "username", "HOST_PASSWORD": "password"}
    names |= {"USE_TLS": "use_tls", "USE_SSL": "use_ssl", "FILE_PATH": "file_path"}
    options = {new: url[f"EMAIL_{old}"] for old, new in names.items() if url.get(f"EMAIL_{old}")}
    return {"BACKEND": url["EMAIL_BACKEND"], "OPTIONS": options}


if is_shared():
    require_keys()
HOME = home_folder(create=not is_shared())
# The wheel holds templates and static files beside this module, and a checkout at its top.
_HERE = Path(__file__).resolve().parent
_ASSETS = _HERE if (_HERE / "templates").is_dir() else _HERE.parent.parent

DEBUG = False
SECRET_KEY = key(HOME, "session")
ENCRYPTION_KEY = key(HOME, "encryption")
SIGNING_KEY = key(HOME, "signing")

PUBLIC_URL = public_url(HOME)
_public = urlsplit(PUBLIC_URL)
if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
    raise ValueError(f"{URL_VARIABLE} is “{PUBLIC_URL}”. Give one like https://judges.example.com, with no path.")
ALLOWED_HOSTS = [_public.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SILENCED_SYSTEM_CHECKS = []
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Browsers' preload list takes whole domains, for good. That is for the domain's owner to ask.
    SILENCED_SYSTEM_CHECKS += ["security.W021"]
# Behind a proxy every request comes from one address, and one person's wrong passwords would lock out all.
ALLAUTH_TRUSTED_PROXY_COUNT = _number("JUDGE_REGISTRY_PROXIES", 0, least=0)
WEB_PROCESSES = _number("JUDGE_REGISTRY_WEB_PROCESSES", 2)

INSTALLED_APPS = [
    "registry",
    "labelling",
    "calibration",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "import_export",
    "rest_framework",
]

MIDDLEWARE = [
    "calibration.site.serving.probes.answer_probes",
    "calibration.site.serving.logs.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "registry.web.middleware.protect",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

ROOT_URLCONF = "calibration.site.urls"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "registry.templatetags.links",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "registry.web.context.whereabouts",
                "registry.signin.context.single_sign_on",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "registry.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # The cache and the log hold a few batches of rows, so that an index's pages aren't written again for each.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=FAST; "
            "PRAGMA cache_size=-8000; PRAGMA wal_autocheckpoint=4000"
        ),
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
# Sign-in rate limits live here, so that they hold across processes.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

AUTH_USER_MODEL = "registry.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS: list[dict[str, Any]] = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "registry.teams.adapter.InvitationOnly"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# allauth would mail a stranger's address a link to sign up, and there is no such page.
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""

MFA_ADAPTER = "registry.signin.adapters.TwoFactor"
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = f"Judge Registry ({_public.hostname})"
MFA_TOTP_TOLERANCE = 1
# allauth guards against open sign-up here, and there is none.
MFA_ALLOW_UNVERIFIED_EMAIL = True

SOCIALACCOUNT_ADAPTER = "registry.signin.adapters.SingleSignOn"
# A link starts it, since the content security policy lets no form lead to another site.
SOCIALACCOUNT_LOGIN_ON_GET = True
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": providers(env)}}
OIDC_REQUIRED = env.bool("JUDGE_REGISTRY_OIDC_REQUIRED", False)
OIDC_TRUSTED_DOMAINS = env.str("JUDGE_REGISTRY_OIDC_TRUSTED_DOMAINS", "").lower().replace(",", " ").split()

CAN_SEND_MAIL = "EMAIL_URL" in env
MAILERS = {}
if CAN_SEND_MAIL:
    MAILERS["default"] = _mailer(env.email("EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("JUDGE_REGISTRY_MAIL_FROM", f"judge-registry@{_public.hostname}")
else:
    # It warns that sending would fail, and nothing sends.
    SILENCED_SYSTEM_CHECKS += ["mail.W001"]

LARGEST_UPLOAD = MOST_BYTES + 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "registry.web.api_policy.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["registry.web.api_policy.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["registry.web.api_policy.Filters"],
    "DEFAULT_PAGINATION_CLASS": "registry.web.api_policy.Paging",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "registry.web.api_policy.explain_error",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Judge Registry",
    "DESCRIPTION": "Measure LLM judges against people, and keep the record.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["calibration.site.schema.add_refusals"],
    "SCHEMA_PATH_PREFIX": r"/api/v1(/teams/\{team\}(/projects/\{project\})?)?",
    # Its deep links nest a link in a button, which screen readers pass over, and its highlights lack contrast.
    "SWAGGER_UI_SETTINGS": {"deepLinking": False, "syntaxHighlight": False},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# By name, so that a command that starts no job never loads Celery.
JOB_QUEUE = "calibration.site.celery.app"
JOB_LEASE_SECONDS = env.float("JUDGE_REGISTRY_LEASE_SECONDS", 30)
LONGEST_WAIT_SECONDS = 60
# The host is never used, but without one the worker logs a warning.
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "filesystem://localhost"
WORKERS_ARE_LOCAL = not is_shared()
if WORKERS_ARE_LOCAL:
    _queue = HOME / "queue"
    _queue.mkdir(exist_ok=True)
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        "data_folder_in": str(_queue),
        "data_folder_out": str(_queue),
        "control_folder": str(_queue / "control"),
        "polling_interval": 0.1,
    }
else:
    # A request gives up quickly on a broker that is down, since the sweep sends its job later. A worker never does.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "global_keyprefix": "judge-registry:",
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        "socket_keepalive": True,
    }
    CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1}
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
    CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
    # A busy worker leaves jobs to an idle one.
    CELERY_WORKER_DISABLE_PREFETCH = True
CELERY_TASK_IGNORE_RESULT = True
# With a limit, the filesystem transport pauses for two seconds each time that it is reached.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0 if WORKERS_ARE_LOCAL else 1
CELERY_WORKER_CONCURRENCY = _number("JUDGE_REGISTRY_JOB_SLOTS", 4)
# In KiB. A process that grew on a large file is replaced after that job.
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 300_000
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

TIME_ZONE = "UTC"
USE_I18N = False
LOGGING = logging_settings(env.str(FORMAT_VARIABLE, "plain"), env.str(LEVEL_VARIABLE, "warning"))
