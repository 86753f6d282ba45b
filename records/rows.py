"""Records as the export and the API show them: plain values, ready for JSON."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

from django.db.models import DateTimeField, FloatField, QuerySet
from django.utils import timezone

from records import bulk
from records.kinds import Kind, kind_of
from records.masking import mask_all
from records.models import Record

Row = dict[str, Any]
_ORIGINAL = ("raw", "as_of", "first_seen", "group", "pinned")
_NEVER_MASKED = ("url", "source")


def row_fields(kind: Kind) -> tuple[str, ...]:
    return ("id", "url", "source", "title", "published_at", "duplicate_of", *kind.layout.exported, "extra")


@cache
def fields_of_type(kind: Kind, type_: type) -> list[str]:
    return [name for name in row_fields(kind) if isinstance(kind.model._meta.get_field(name), type_)]


def row_of(record: Record, *, masked: bool = True) -> Row:
    kind = kind_of(type(record))
    return _finish(kind, {name: getattr(record, name) for name in row_fields(kind)}, masked)


def rows_of(kind: Kind, records: QuerySet[Any], *, masked: bool = True, original: bool = False) -> Iterator[Row]:
    """`original` adds the source's own text and the time it was read, which let the row be imported again whole."""
    for row in bulk.values(records, (*row_fields(kind), *(_ORIGINAL if original else ()))):
        if original:
            row["original"], group = {"as_of": _iso(row.pop("as_of")), "fields": row.pop("raw")}, row.pop("group")
            if first_seen := row.pop("first_seen"):
                row["original"]["first_seen"] = first_seen
            if row.pop("pinned"):
                # An admin's split or join. Ids change on import, so the group is named by its oldest record's key.
                oldest = kind.model.objects.filter(group=group).order_by("id").values_list("key", flat=True).first()
                row["original"]["pinned_to"] = str(oldest)
        yield _finish(kind, row, masked)


def _finish(kind: Kind, row: Row, masked: bool) -> Row:
    for name in fields_of_type(kind, DateTimeField):
        row[name] = row[name] and _iso(row[name])
    for name in fields_of_type(kind, FloatField):
        if type(value := row[name]) is float and value.is_integer():
            row[name] = int(value)
    if masked and kind.layout.private:
        return mask_all(row) | {name: row[name] for name in _NEVER_MASKED}
    return row


def _iso(moment: datetime) -> str:
    return moment.astimezone(timezone.get_default_timezone()).isoformat()
