"""The Celery app: `celery -A config worker`, `celery -A config beat`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("gleanery")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
