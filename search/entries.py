"""Makes index entries from the database: one for each group, from its shown copy, with the sources of all."""

import logging
import struct
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Any

import orjson

from records import bulk
from records.kinds import Kind
from records.masking import mask_all
from records.searchable import Facet, Read, Row
from search.analysis import analyse
from search.engines import Entry
from search.fields import (
    CURRENCY,
    GROUP_BITS,
    LONGEST_VALUE,
    STATUS,
    Type,
    facet_field,
    fields_of,
    range_field,
    sort_field,
    text_field,
)
from search.query import ALL_TEXT

BATCH = 500
# Of one column, this many characters are searched.
LONGEST_TEXT = 500_000
# Analysis is fastest while its arrays fit the processor's cache.
ANALYSED_AT_ONCE = 30_000
_HIGHEST_RANK = (1 << 32) - 1

log = logging.getLogger(__name__)


def all_groups(kind: Kind, size: int = BATCH) -> Iterator[list[int]]:
    """Those that exist now, in rising batches. Each is a query of its own, so that no transaction stays open."""
    groups, last = kind.model.objects.order_by("group").values_list("group", flat=True), -1
    groups = groups.filter(group__lte=groups.last() or 0).distinct()
    while batch := list(groups.filter(group__gt=last)[:size]):
        yield batch
        last = batch[-1]


def read_entries(kind: Kind, groups: Sequence[int]) -> list[Entry]:
    """For up to `BATCH` groups, in rising order. The texts are still as written: see `with_tokens`."""
    entries = []
    for row in _rows(kind, groups):
        try:
            entries.append(_entry(kind, row))
        except (ArithmeticError, TypeError, ValueError) as error:
            # One record with a value edited into nonsense must not hold up all those behind it.
            log.error("The %s with id %s cannot be indexed: %r", kind.name, row["id"], error)
    return entries


def with_tokens(kind: Kind, entries: list[Entry]) -> list[Entry]:
    names = [name for name, type_ in fields_of(kind).items() if type_ is Type.TEXT]
    start = size = 0
    for end, entry in enumerate(entries, 1):
        size += len(entry[ALL_TEXT])
        if size >= ANALYSED_AT_ONCE or end == len(entries):
            part = entries[start:end]
            tokens = iter(analyse([entry[name] for entry in part for name in names]))
            for entry in part:
                entry.update(zip(names, tokens, strict=False))
                # `ALL_TEXT` came with only the texts that have no field of their own.
                entry[ALL_TEXT] = " | ".join([entry[name] for name in names])
            start, size = end, 0
    return entries


def _rows(kind: Kind, groups: Sequence[int]) -> list[Row]:
    wanted = set(groups)
    # New groups come in runs, and a range costs far less to send than a list.
    is_run = groups[-1] - groups[0] < 2 * len(groups)
    records = kind.model.objects.filter(
        **{"group__range": (groups[0], groups[-1])} if is_run else {"group__in": groups}
    )
    rows = {row["group"]: row for row in bulk.values(records.filter(duplicate_of=None), _columns(kind))}
    for row in rows.values():
        row["sources"] = [row["source"]]
    for group, source in records.exclude(duplicate_of=None).values_list("group", "source").distinct():
        if group in rows:
            rows[group]["sources"] = sorted({source, *rows[group]["sources"]})
    return [row for group, row in rows.items() if group in wanted]


@cache
def _columns(kind: Kind) -> tuple[str, ...]:
    texts = (text.column for text in kind.searchable.texts)
    return ("id", "group", "source", "published_at", "closed_at", "added_at", *texts, *kind.searchable.columns)


@cache
def _readers(kind: Kind) -> tuple[list[tuple[str, Facet]], list[tuple[str, Read]], list[tuple[str, Read]]]:
    searchable = kind.searchable
    return (
        [(facet_field(facet.name), facet) for facet in searchable.facets if not facet.days],
        [(range_field(span.name), span.read) for span in searchable.ranges],
        [(sort_field(sort.name), sort.read) for sort in searchable.sorts],
    )


def _entry(kind: Kind, row: Row) -> Entry:
    searchable, group = kind.searchable, row["group"]
    if kind.layout.private:
        row = mask_all(row)
    entry: Entry = {"group": group, STATUS: "closed" if row["closed_at"] else "open", ALL_TEXT: ""}
    for text in searchable.texts:
        value = row[text.column] or ""
        value = (value if isinstance(value, str) else "\n".join(map(str, value)))[:LONGEST_TEXT]
        if text.prefixes:
            entry[text_field(text.column)] = value
        else:
            entry[ALL_TEXT] += f"{value}\n"
    currency = entry[CURRENCY] = (searchable.currency and searchable.currency(row)) or ""
    facets, ranges, sorts = _readers(kind)
    for name, facet in facets:
        value = facet.read(row) or ""
        if facet.many:
            entry[name] = list({str(item)[:LONGEST_VALUE]: None for item in value if item})
        else:
            entry[name] = f"{currency} {value}" if value and facet.is_money else value[:LONGEST_VALUE]
    for name, read in ranges:
        if (value := read(row)) is not None:
            entry[name] = float(min(value, 1e300))
    for name, read in sorts:
        entry[name] = _key(_rank(read(row)), group)
    entry["stamp"] = _key(zlib.crc32(orjson.dumps(entry)), group)
    return entry


def _rank(value: Any) -> int:
    """32 bits that sort as the value does, with 0 for none."""
    if value is None:
        return 0
    if isinstance(value, datetime):
        return min(max(int(value.timestamp()), 1), _HIGHEST_RANK)
    # The bits of a float that is not negative sort as the float does.
    return int.from_bytes(struct.pack(">f", min(value, 1e38))) + 1 if value > 0 else 1


def _key(rank: int, group: int) -> int:
    """Fits a signed 64-bit field."""
    return (rank - (1 << 31)) << GROUP_BITS | group
