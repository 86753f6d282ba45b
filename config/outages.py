"""Keeps the log readable while a server is down."""

import logging
import time

from django.db.utils import InterfaceError, OperationalError

QUIET_SECONDS = 30


class Brief(logging.Filter):
    """Tasks start every second, and each would log the same traceback. This leaves one line now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._said: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        # Celery wraps a task's exception.
        error = getattr(error, "exc", error)
        if not (isinstance(error, OperationalError | InterfaceError) and "celery" in record.name):
            return True
        cause, now = str(error).partition("\n")[0], time.monotonic()
        self._said = {said: at for said, at in self._said.items() if now - at < QUIET_SECONDS}
        if cause in self._said:
            return False
        self._said[cause] = now
        record.msg, record.args = "The database cannot be used, and the work will be tried again: %s", (cause,)
        record.exc_info = record.exc_text = None
        return True
