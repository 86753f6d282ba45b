"""Keeps the index in step with the database.

A mark leaves the outbox only after its group is safely in the index, and an entry is always made from the rows as they
are now. So a kill at any moment loses nothing, and work done twice does no harm.
"""

import logging
import time
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import Max, QuerySet
from filelock import FileLock, Timeout

from records import bulk
from records.hashing import hash64
from records.kinds import Kind, all_kinds
from records.models import Outbox
from search.engines import Index, Writer, engine
from search.entries import BATCH, all_groups, read_entries, with_tokens
from search.errors import NoIndex, Unavailable

MARKS_PER_COMMIT = 50_000
SECONDS_PER_COMMIT = 10
LOOK_EVERY = 0.05
# A search builds a missing index itself if it has no more records than this.
BUILT_ON_DEMAND = 2_000
# After a failure, callers that do not wait leave the engine alone for this many seconds.
REST = 10

log = logging.getLogger(__name__)
# By engine and data folder: when it last failed, if it has not worked since.
_failed_at: dict[object, float] = {}


def drain(wait: bool = True) -> None:
    """Make what has been committed searchable. If the engine is down, the marks stay for the next time."""
    place = (settings.ELASTICSEARCH_URL, settings.HOME)
    if not wait and place in _failed_at and time.monotonic() < _failed_at[place] + REST:
        return
    failure = None
    for kind in all_kinds():
        try:
            if Outbox.objects.filter(kind=kind.name).exists() or (
                kind.model.objects.exists() and not engine().is_built(kind)
            ):
                _catch_up(kind, wait)
        except Unavailable as error:
            failure = error
            if settings.ELASTICSEARCH_URL and not isinstance(error, NoIndex):
                break
    if failure is None:
        _failed_at.pop(place, None)
        return
    if place not in _failed_at:
        log.warning("%s What is stored is safe, and becomes searchable once that is over.", failure)
    _failed_at[place] = time.monotonic()


def follow(kind: Kind, is_over: Callable[[], bool]) -> None:
    """Index the marks as another process makes them. It may leave some, so drain afterwards."""
    while not is_over():
        _take_turn(kind, is_over)
        # This also gives anyone else a turn.
        time.sleep(LOOK_EVERY)


def rebuild(kind: Kind, progress: Callable[[int], object] = lambda count: None) -> int:
    """Make a new index while the old one goes on answering. Returns the number of entries."""
    with _turn(kind, wait=True):
        total = _rebuild(kind, progress)
        _apply_marks(kind)
    return total


def ask[T](kind: Kind, question: Callable[[Index], T]) -> T:
    """Put a question to the index, which is built first if that takes only a moment."""
    try:
        return question(engine().open_index(kind))
    except NoIndex:
        if kind.model.objects.values("id")[BUILT_ON_DEMAND:].exists():
            raise
    _catch_up(kind, wait=True)
    return question(engine().open_index(kind))


def _catch_up(kind: Kind, wait: bool) -> None:
    """Waits only until the marks made so far are in the index, whoever puts them there."""
    marks = _marks_so_far(kind)
    while not _take_turn(kind) and wait and (marks.exists() or not engine().is_built(kind)):
        time.sleep(LOOK_EVERY)


def _take_turn(kind: Kind, is_over: Callable[[], bool] | None = None) -> bool:
    with _turn(kind, wait=False) as taken:
        if taken:
            if not engine().is_built(kind):
                _rebuild(kind)
            _apply_marks(kind, is_over)
        return taken


def _marks_so_far(kind: Kind) -> QuerySet[Outbox]:
    """Or a busy crawl would keep the caller for good."""
    marks = Outbox.objects.filter(kind=kind.name).order_by("id")
    return marks.filter(id__lte=marks.aggregate(last=Max("id"))["last"] or 0)


def _apply_marks(kind: Kind, is_over: Callable[[], bool] | None = None) -> None:
    marks = Outbox.objects.filter(kind=kind.name).order_by("id") if is_over else _marks_so_far(kind)
    while marks.exists():
        done: list[int] = []
        with engine().updating(kind) as writer:
            stamps: dict[int, int] = {}
            for batch in _for_one_commit(marks, is_over):
                for groups in bulk.chunks(sorted({group for _, group in batch}), BATCH):
                    _put(kind, writer, groups, stamps)
                done += [id_ for id_, _ in batch]
            writer.commit()
            _remove_marks(done)
        if is_over:
            return


def _put(kind: Kind, writer: Writer, groups: list[int], stamps: dict[int, int]) -> None:
    """`stamps` is of the entries that this writer has been given. A further copy seldom changes its group's entry."""
    entries = {entry["group"]: entry for entry in read_entries(kind, groups)}
    changed = [group for group in groups if group not in entries or entries[group]["stamp"] != stamps.get(group)]
    stamps |= dict.fromkeys(changed, 0) | {group: entry["stamp"] for group, entry in entries.items()}
    writer.put(with_tokens(kind, [entries[group] for group in changed if group in entries]), changed)


def _for_one_commit(marks: QuerySet[Outbox], is_over: Callable[[], bool] | None) -> Iterator[list[tuple[int, int]]]:
    """Each mark's id and group. It waits for more until `is_over`, since small commits cost more, in merges."""
    room, last, ends = MARKS_PER_COMMIT, 0, time.monotonic() + SECONDS_PER_COMMIT
    while room > 0:
        is_last = not is_over or is_over() or time.monotonic() > ends
        if batch := list(marks.filter(id__gt=last).values_list("id", "group")[:room]):
            room, last = room - len(batch), batch[-1][0]
            yield batch
        elif not is_last:
            time.sleep(LOOK_EVERY)
        if is_last:
            return


def _rebuild(kind: Kind, progress: Callable[[int], object] = lambda count: None) -> int:
    # Marks made from here on stay, since the rows that they stand for may have been read already.
    marks = Outbox.objects.filter(kind=kind.name).order_by("id").values_list("id", flat=True)
    covered, total = array("q", marks.iterator()), 0
    with engine().rebuilding(kind) as writer:
        for groups in all_groups(kind):
            entries = with_tokens(kind, read_entries(kind, groups))
            writer.put(entries, ())
            total += len(entries)
            progress(len(entries))
    _remove_marks(covered)
    return total


def _remove_marks(ids: Sequence[int]) -> None:
    """By unbroken runs: on PostgreSQL, a gap may be a mark that had not been committed when these were read."""
    runs: list[list[int]] = []
    for id_ in ids:
        if runs and runs[-1][1] == id_ - 1:
            runs[-1][1] = id_
        else:
            runs.append([id_, id_])
    if runs:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(f"DELETE FROM {Outbox._meta.db_table} WHERE id BETWEEN %s AND %s", runs)


@contextmanager
def _turn(kind: Kind, wait: bool) -> Iterator[bool]:
    """One writer at a time, or an entry read earlier could overwrite a newer one. A killed holder lets go."""
    if settings.ELASTICSEARCH_URL and connection.vendor == "postgresql":
        key = [hash64(f"index {kind.name}")]
        with connection.cursor() as cursor:
            cursor.execute("SELECT true, pg_advisory_lock(%s)" if wait else "SELECT pg_try_advisory_lock(%s)", key)
            (taken, *_) = cursor.fetchone()
        try:
            yield taken
        finally:
            if taken:
                # A lost connection has let go already.
                with suppress(DatabaseError), connection.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_unlock(%s)", key)
        return
    lock = FileLock(settings.HOME / f"index-{kind.plural}.lock")
    with suppress(Timeout):
        lock.acquire(blocking=wait)
    try:
        yield lock.is_locked
    finally:
        lock.release()
