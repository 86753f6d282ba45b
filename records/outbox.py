"""Tells the index which groups changed. Marks are written in the transaction that changes the records."""

from collections.abc import Callable, Iterable

from django.utils import timezone

from records import bulk
from records.kinds import Kind
from records.models import Outbox

# The search app adds its own here, since this app cannot import it. Each takes `wait`, as `drain` does.
readers: list[Callable[[bool], None]] = []


def mark(kind: Kind, groups: Iterable[int]) -> None:
    now = timezone.now()
    bulk.insert(Outbox, [{"kind": kind.name, "group": group, "marked_at": now} for group in set(groups)])


def drain(*, wait: bool = True) -> None:
    """Make what has been committed searchable. Without `wait`, give way if another process is already at it."""
    for reader in readers:
        reader(wait)
