import time
from contextlib import suppress
from datetime import timedelta

from jobs.reports.storing import store_today
from jobs.skills import apply_dictionary
from records import outbox
from records.periodic import periodic
from search.errors import Unavailable


@periodic(timedelta(seconds=30))
def update_skills() -> None:
    deadline = time.monotonic() + 25
    while time.monotonic() < deadline and apply_dictionary():
        outbox.drain(wait=False)


@periodic(timedelta(hours=1))
def store_reports() -> None:
    """Hourly, since a laptop is seldom awake at a set time. A day keeps the rows of its last run."""
    with suppress(Unavailable):
        store_today()
