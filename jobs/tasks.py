import time
from datetime import timedelta

from jobs.skills import apply_dictionary
from records import outbox
from records.periodic import periodic


@periodic(timedelta(seconds=30))
def update_skills() -> None:
    deadline = time.monotonic() + 25
    while time.monotonic() < deadline and apply_dictionary():
        outbox.drain(wait=False)
