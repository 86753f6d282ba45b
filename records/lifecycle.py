"""Closing and reopening records."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction

from records import bulk, outbox
from records.kinds import Kind


def set_closed(kind: Kind, ids: Iterable[int], when: datetime | None) -> int:
    """Close these records, or with None reopen them. Returns how many changed."""
    changed = 0
    with transaction.atomic(savepoint=False):
        for chunk in bulk.chunks(ids):
            records = kind.model.objects.filter(id__in=chunk, closed_at__isnull=when is not None)
            outbox.mark(kind, records.values_list("group", flat=True))
            changed += records.update(closed_at=when)
    return changed
