"""Tells the index which groups changed. Marks are written in the transaction that changes the records."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Protocol, cast

from django.conf import settings
from django.utils import timezone

from records import bulk
from records.kinds import Kind
from records.models import Outbox


class Reader(Protocol):
    def drain(self, wait: bool) -> None: ...

    def follow(self, kind: Kind, is_over: Callable[[], bool]) -> None: ...


def reader() -> Reader:
    """Imported late, so that commands which index nothing do not load NumPy and an engine."""
    return cast(Reader, import_module(settings.OUTBOX_READER))


def mark(kind: Kind, groups: Iterable[int]) -> None:
    now = timezone.now()
    bulk.insert(Outbox, [{"kind": kind.name, "group": group, "marked_at": now} for group in set(groups)])


def drain(*, wait: bool = True) -> None:
    """Make what has been committed searchable. Without `wait`, give way if another process is already at it."""
    reader().drain(wait)
