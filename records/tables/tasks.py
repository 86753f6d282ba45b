import threading
from datetime import timedelta

from records.periodic import periodic
lazy from records.tables.uploads import work

# Short, since other tasks wait while every worker imports.
TURN_SECONDS = 30
# Threads of one process would only take turns, and leave none for the crawls.
_working_here = threading.Lock()


@periodic(timedelta(seconds=1))
def import_uploads() -> None:
    """Each tick that finds work draws in one more worker."""
    if _working_here.acquire(blocking=False):
        try:
            work(TURN_SECONDS)
        finally:
            _working_here.release()
