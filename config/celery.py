"""The Celery app: `celery -A config worker`, `celery -A config beat`."""

import os
import sys
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from config.heartbeat import Heartbeats
from config.starting import start_up
from records.processes import tune

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
tune()
# Celery would run all of Django's checks, and ignore what they find. `start_up` runs those that matter here.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

try:
    HAS_BROKER = settings.HAS_BROKER
except ImproperlyConfigured as error:
    sys.exit(f"Error: {error}")

app = Celery("gleanery")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.steps["consumer"].add(Heartbeats)


@signals.celeryd_init.connect
def start_worker(**_: Any) -> None:
    """For `celery worker` only, and not for the worker within `serve`."""
    if not HAS_BROKER:
        sys.exit("Error: A worker needs CELERY_BROKER_URL. Without a broker, `gleanery serve` does the work itself.")
    start_up()
    if not settings.DATABASE_URL:
        print(f"DATABASE_URL is not set, so this worker serves only the data in {settings.HOME}.", file=sys.stderr)
