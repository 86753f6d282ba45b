"""Settings, URLs, the Celery app and the commands that span the other apps."""
