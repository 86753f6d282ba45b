"""Closing and reopening records."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from records import bulk, outbox
from records.drafts import END_DATE
from records.folding.groups import settle
from records.kinds import Kind
from records.models import Counter


def set_closed(kind: Kind, ids: Iterable[int], when: datetime | None) -> int:
    """Close these records, or with None reopen those that are not past their end date. Returns how many changed."""
    changed = 0
    with transaction.atomic(savepoint=False):
        for chunk in bulk.chunks(ids):
            records = kind.model.objects.filter(id__in=chunk, closed_at__isnull=when is not None)
            if when is None and END_DATE in kind.fields:
                records = records.exclude(_expired())
            changed += _set(kind, records, when)
    return changed


def close_expired(kind: Kind) -> int:
    """Close the records whose stated end date has passed, as of that date."""
    closed = 0
    if END_DATE in kind.fields:
        due = kind.model.objects.filter(_expired(), closed_at=None)
        while ids := list(due.values_list("id", flat=True)[: bulk.LOOKUP_SIZE]):
            with transaction.atomic():
                closed += _set(kind, due.filter(id__in=ids), F(END_DATE))
    return closed


def closing_time(values: Mapping[str, Any], now: datetime, old: Mapping[str, Any] | None = None) -> datetime | None:
    """The `closed_at` to store with these values. What its end date closed, a later end date reopens."""
    if old and old["closed_at"] and old["closed_at"] != old.get(END_DATE):
        return old["closed_at"]
    end = values.get(END_DATE)
    return end if end and end <= now else None


def _expired() -> Q:
    return Q(**{f"{END_DATE}__lte": timezone.now()})


def _set(kind: Kind, records: Any, when: datetime | F | None) -> int:
    # Most calls change nothing, and need not wait for the lock.
    if not records.exists():
        return 0
    Counter.take(kind.name, 0)
    groups = set(records.values_list("group", flat=True))
    changed = records.update(closed_at=when)
    settle(kind, groups)
    outbox.mark(kind, groups)
    return changed
