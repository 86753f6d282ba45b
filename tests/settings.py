"""The real settings, on a scratch data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["GLEANERY_HOME"] = tempfile.mkdtemp(prefix="gleanery-test-")
atexit.register(shutil.rmtree, os.environ["GLEANERY_HOME"], ignore_errors=True)
# Whatever servers the shell names may hold real data. `python -m tests.cluster` starts one of its own.
os.environ.update(DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""), CELERY_BROKER_URL="", ELASTICSEARCH_URL="")

from config.settings import *  # noqa: F403
from config.settings import DATABASES, HOME, SQLITE

# A file rather than Django's in-memory default, so that threads share it as they do in use.
SQLITE["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
