import logging
from datetime import timedelta

from records import outbox
from records.kinds import all_kinds
from records.periodic import periodic
from search.errors import Unavailable
lazy from search.drift import mend

log = logging.getLogger(__name__)


@periodic(timedelta(seconds=2))
def drain_outbox() -> None:
    outbox.drain(wait=False)


@periodic(timedelta(hours=12))
def mend_drift() -> None:
    outbox.drain()
    for kind in all_kinds():
        try:
            if wrong := mend(kind):
                log.warning(
                    "%d %s differed between the database and the index, and are indexed anew.", wrong, kind.plural
                )
        except Unavailable as error:
            log.warning("The index of %s was not checked. %s", kind.plural, error)
