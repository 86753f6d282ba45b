"""The web application, for `serve` or any other WSGI server: `gunicorn config.wsgi`."""

import os

from django.core.wsgi import get_wsgi_application

from config.starting import start_up

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

start_up()
application = get_wsgi_application()
