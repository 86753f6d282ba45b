"""Indexes on another core while a long job stores. A new process imports this before Django is set up."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from django.db import DatabaseError

from records.errors import UserError
from records.processes import WORTH_A_PROCESS, set_up_helper, spare_cores, spawning
lazy from records import bulk, outbox
lazy from records.kinds import get_kind


@contextmanager
def indexing(kind_name: str, *, is_long: bool = False) -> Iterator[None]:
    """However the block ends, what it has committed is searchable afterwards.

    The second process starts once the job has proved to be long, or at once if that is known.
    """
    theirs, ours = spawning.Pipe(duplex=False)
    follower = spawning.Process(target=_follow, args=(kind_name, theirs), name="indexer", daemon=True)
    timer = threading.Timer(0 if is_long else WORTH_A_PROCESS, follower.start)
    if spare_cores():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if timer.is_alive():
            timer.join()
        ours.send(None)
        try:
            # This waits for the follower's last commit, or does the work if the follower has not begun, or has died.
            # A merge of segments that is still under way is left to the next writer.
            outbox.drain()
        finally:
            if follower.is_alive():
                follower.kill()
                follower.join()
            ours.close()
            theirs.close()


def _follow(kind_name: str, over: Connection) -> None:
    # Its threads would otherwise take turns with the one that stores, which everything waits for.
    if hasattr(os, "nice"):
        os.nice(5)
    set_up_helper()
    # The last drain meets the same trouble, and reports it. A page of the database is read once, and needs no cache.
    with suppress(UserError, DatabaseError), bulk.tuned("cache_size", -1000):
        outbox.reader().follow(get_kind(kind_name), over.poll)
