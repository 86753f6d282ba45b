"""Django settings. What a user can change comes from the environment, and is listed in docs/settings.md."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from config import environment as env

BASE_DIR = Path(__file__).resolve().parent.parent

HOME = env.data_folder("GLEANERY_HOME")
PUBLIC = env.flag("GLEANERY_PUBLIC")
# The address that readers type, for links in digests, feeds and alerts.
SITE_URL = env.site_address("GLEANERY_URL", "http://127.0.0.1:8000")
PLUGIN_PACKAGES = env.words("GLEANERY_PLUGINS")
CHROMIUM = env.text("GLEANERY_CHROMIUM")
REQUESTS_PER_WORKER = env.number("GLEANERY_REQUESTS", 512)
# Only checked here: a wrong path would look like a fault of every https site.
env.existing_path("REQUESTS_CA_BUNDLE")
PUBLISH_URL = env.text("GLEANERY_PUBLISH_URL")
# Not at commas, which Apprise addresses hold.
ALERT_URLS = env.text("GLEANERY_ALERT_URLS").split()

SECRET_IS_GIVEN = bool(env.text("GLEANERY_SECRET_KEY"))
SECRET_KEY = env.text("GLEANERY_SECRET_KEY") or env.stored_secret(HOME / "secret")
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", urlsplit(SITE_URL).hostname or ""]

# Gleanery speaks no TLS itself, so an https address means that a proxy stands before it.
BEHIND_PROXY = SITE_URL.startswith("https:")
if BEHIND_PROXY:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 86_400
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
    # They ask for HSTS on subdomains and in browsers' preload lists, which binds sites other than this one.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "config",
    "jobs",
    "letters",
    "news",
    "inbox",
    "search",
    "crawler",
    "records",
    "axes",
    "django_celery_beat",
    "config.admin_site.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "config.middleware.hosts.refuse_other_names",
    "config.middleware.tls_proxy.see_through_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.middleware.headers.add_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "config.middleware.access.AccessMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
# The form that confirms an upload has a field for each column of each sheet.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "gleanery.sqlite3",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # A statement with hundreds of parameters takes 100 KB, and few of them come twice.
        "cached_statements": 40,
        # Postings leave less of a larger page unused, and a page that many commits change is copied back only once.
        "init_command": (
            "PRAGMA page_size=8192; PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=8000;"
            "PRAGMA synchronous=NORMAL; PRAGMA cache_size=-16000"
        ),
    },
}
DATABASE_URL = env.text("DATABASE_URL")
DATABASES: dict[str, Any] = {"default": env.postgresql("DATABASE_URL") or SQLITE}
DATABASES["default"]["CONN_MAX_AGE"] = 600
if not DATABASE_URL:
    env.make_private(HOME / "gleanery.sqlite3")
STORAGES = {
    "default": {
        "BACKEND": "config.storage.DatabaseStorage" if DATABASE_URL else "django.core.files.storage.FileSystemStorage"
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# The records app cannot import the search app, which is above it.
OUTBOX_READER = "search.sync"
ELASTICSEARCH_URL = env.text("ELASTICSEARCH_URL")
SEARCH_IS_OPENSEARCH = env.flag("GLEANERY_OPENSEARCH")
SEARCH_API_KEY = env.text("GLEANERY_SEARCH_API_KEY")
SEARCH_CA_FILE = env.existing_path("GLEANERY_SEARCH_CA_FILE")
SEARCH_PREFIX = env.index_prefix("GLEANERY_SEARCH_PREFIX", "gleanery")
SEARCH_SHARDS = env.number("GLEANERY_SEARCH_SHARDS", 1)
SEARCH_REPLICAS = env.number("GLEANERY_SEARCH_REPLICAS", 0, least=0)

CELERY_BROKER_URL = env.broker("CELERY_BROKER_URL")
HAS_BROKER = CELERY_BROKER_URL != "memory://"
CELERY_BEAT_SCHEDULER = "config.beat:Scheduler"
# Beat knows only intervals. In a zone with summer time, it would fire without pause in the hour that repeats.
CELERY_TIMEZONE = "UTC"
CELERY_TASK_IGNORE_RESULT = True
CELERY_RESULT_EXPIRES = None
# Together these keep a busy worker from holding messages that an idle one could take.
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_ENABLE_PREFETCH_COUNT_REDUCTION = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 5, "socket_timeout": 30, "socket_keepalive": True}
# Left alone, kombu checks no certificate.
CELERY_BROKER_USE_SSL = CELERY_BROKER_URL.lower().startswith("rediss:") and {"ssl_cert_reqs": "required"}
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = 90 * 86_400
LANGUAGE_COOKIE_AGE = 365 * 86_400
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "account/locked.html"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

USE_TZ = True
TIME_ZONE = env.time_zone("GLEANERY_TIME_ZONE", "Asia/Shanghai")
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "filters": {"outages": {"()": "config.outages.Brief"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["outages"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {name: {"level": "ERROR"} for name in ("axes", "django.request", "waitress.queue", "urllib3")},
}
