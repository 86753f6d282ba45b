"""Changes to one record, from the admin or the ORM, that leave its group as `store` would."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from records import bulk
from records.addresses import clean_url
from records.drafts import redraft
from records.folding import groups
from records.folding.fold import fold
from records.folding.index import read_rows
from records.hashing import hash64
from records.kinds import Kind, Raw, kind_of
from records.lifecycle import closing_time
from records.models import Counter, Record
from records.store import rewrite

# The digest of a record that was made column by column, and has no source text to read again.
NO_SOURCE = 0
_PLACE = ("group", "duplicate_of", "fold_reason", "pinned")


@transaction.atomic
def edit(kind: Kind, id_: int, raw: Raw, extra: Mapping[str, str]) -> None:
    """Replace a record's source text, read its values again and fold it afresh."""
    Counter.take(kind.name, 0)
    old = dict(kind.model.objects.values().get(id=id_))
    draft = redraft(kind, old, raw, extra, timezone.localtime())
    # The digest stays the source's, so that meeting the same page or row again does not undo the edit.
    draft.values["digest"] = old["digest"] or draft.values["digest"]
    fold(kind, {}, [row for row in rewrite(kind, [(old, draft)]) if row["moved"]])


@contextmanager
def saving(record: Record) -> Iterator[None]:
    """Wraps `Model.save`."""
    kind, now = kind_of(type(record)), timezone.now()
    stored: Any = kind.model.objects.values()
    with transaction.atomic():
        Counter.take(kind.name, 0)
        old = stored.filter(id=record.id).first() if record.id else None
        if old:
            # The instance may have been read before its group last changed.
            for name in _PLACE:
                setattr(record, name, old[name])
        else:
            record.id = record.group = Counter.take(kind.name, 1)[0]
            record.duplicate_of, record.digest = None, record.digest or NO_SOURCE
            record.url = record.url and (clean_url(record.url) or record.url)
            record.key = record.key or hash64(record.url or uuid4().bytes)
            record.added_at, record.as_of = record.added_at or now, record.as_of or now
        before = read_rows(kind, [record.id]) if old else []
        yield
        row = stored.get(id=record.id)
        row["closed_at"] = row["closed_at"] or closing_time(row, now)
        if not old or any(row[name] != old[name] for name in ("title", kind.text_field)):
            kind.model.derive([row])
        bulk.update(kind.model, [row])
        after = read_rows(kind, [record.id])
        if old:
            groups.settle(kind, [record.group])
            groups.announce(kind, (), [record.group])
            fold(kind, {}, after if after and after[0]["sketch"] != before[0]["sketch"] else [])
        else:
            fold(kind, {record.id: after[0]["sketch"] if after else None})
        record.refresh_from_db(fields=[*_PLACE, "closed_at"])


@contextmanager
def deleting(model: type[Record], records: QuerySet[Record]) -> Iterator[None]:
    """Wraps the deletion of a queryset's records."""
    kind = kind_of(model)
    with transaction.atomic():
        Counter.take(kind.name, 0)
        leaving = dict(records.values_list("id", "group"))
        yield
        groups.close_ranks(kind, leaving)
