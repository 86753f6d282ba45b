from datetime import timedelta

from records import outbox
from records.kinds import all_kinds
from records.lifecycle import close_expired
from records.periodic import periodic
from records.tables.tasks import import_uploads  # noqa: F401


@periodic(timedelta(minutes=5))
def close_expired_records() -> None:
    if sum(close_expired(kind) for kind in all_kinds()):
        outbox.drain(wait=False)
