"""Makes index entries from the database: one for each group, from its shown copy, with the sources of all."""

import logging
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache
from operator import or_
from typing import Any

import orjson

from records import bulk
from records.cells import CACHE_SIZE
from records.kinds import Kind
from records.masking import mask_all
from records.searchable import Facet, Range, Row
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
    rows = _rows(kind, groups)
    return _entries_of_sound(kind, mask_all(rows) if kind.layout.private else rows)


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
    test, ends = ("BETWEEN %s AND %s", (groups[0], groups[-1])) if is_run else (f"IN ({bulk.places(groups)})", groups)
    where = f'WHERE "group" {test} AND duplicate_of IS'
    rows = {row["group"]: row for row in bulk.query(kind.model, _columns(kind), f"{where} NULL", ends)}
    for row in rows.values():
        row["sources"] = [row["source"]]
    for copy in bulk.query(kind.model, ("group", "source"), f'{where} NOT NULL GROUP BY "group", source', ends):
        group, source = copy.values()
        if group in rows:
            rows[group]["sources"] = sorted({source, *rows[group]["sources"]})
    return [row for group, row in rows.items() if group in wanted]


@cache
def _columns(kind: Kind) -> tuple[str, ...]:
    texts = (text.column for text in kind.searchable.texts)
    return ("id", "group", "source", "published_at", "closed_at", "added_at", *texts, *kind.searchable.columns)


def _entries_of_sound(kind: Kind, rows: list[Row]) -> list[Entry]:
    """One record with a value edited into nonsense must not hold up the others."""
    try:
        return _entries(kind, rows)
    except (ArithmeticError, TypeError, ValueError) as error:
        if len(rows) > 1:
            return [entry for row in rows for entry in _entries_of_sound(kind, [row])]
        log.error("The %s with id %s cannot be indexed: %r", kind.name, rows[0]["id"], error)
        return []


def _entries(kind: Kind, rows: list[Row]) -> list[Entry]:
    """Field by field, which is a quarter faster than row by row."""
    searchable, groups = kind.searchable, [row["group"] for row in rows]
    currencies = [searchable.currency(row) or "" for row in rows] if searchable.currency else [""] * len(rows)
    texts = {text: _texts(rows, text.column) for text in searchable.texts}
    unnamed = [column for text, column in texts.items() if not text.prefixes] or [[""] * len(rows)]
    fields: dict[str, Iterable[Any]] = {
        "group": groups,
        STATUS: ["closed" if row["closed_at"] else "open" for row in rows],
        CURRENCY: currencies,
        ALL_TEXT: map("\n".join, zip(*unnamed, strict=True)),
        **{text_field(text.column): column for text, column in texts.items() if text.prefixes},
        **{facet_field(f.name): _facet_values(f, rows, currencies) for f in searchable.facets if not f.days},
        **{
            sort_field(s): map(or_, map(_order, map(s.read, rows)), groups, strict=True)
            for s in searchable.sorts
            if s.read
        },
        **{range_field(span.name): _numbers(span, rows) for span in searchable.ranges},
    }
    # A copy of this has its full size at once, where a new dictionary would grow three times.
    blank: Entry = dict.fromkeys([*fields, "stamp"])
    entries = [blank.copy() for _ in rows]
    for entry, values in zip(entries, zip(*fields.values(), strict=True), strict=True):
        entry.update(zip(fields, values, strict=False))
        entry["stamp"] = _above_group(zlib.crc32(orjson.dumps(values))) | entry["group"]
    return entries


def _numbers(span: Range, rows: list[Row]) -> list[float | list[float]]:
    return [[] if value is None else float(value) if value < 1e300 else 1e300 for value in map(span.read, rows)]


def _texts(rows: list[Row], column: str) -> list[str]:
    values = (row[column] or "" for row in rows)
    return [(value if type(value) is str else "\n".join(map(str, value)))[:LONGEST_TEXT] for value in values]


def _facet_values(facet: Facet, rows: list[Row], currencies: list[str]) -> list[Any]:
    values = map(facet.read, rows)
    if facet.many:
        return [list({str(item)[:LONGEST_VALUE]: None for item in value if item}) if value else [] for value in values]
    if facet.is_money:
        return [f"{currency} {value}" if value else "" for currency, value in zip(currencies, values, strict=True)]
    return [value[:LONGEST_VALUE] if value else "" for value in values]


def _rank(value: Any) -> int:
    """32 bits that sort as the value does, with 0 for none."""
    if value is None:
        return 0
    if isinstance(value, datetime):
        return min(max(int(value.timestamp()), 1), _HIGHEST_RANK)
    # The bits of a float that is not negative sort as the float does.
    return int.from_bytes(struct.pack(">f", min(value, 1e38))) + 1 if value > 0 else 1


def _above_group(rank: int) -> int:
    """The high bits of a signed 64-bit key."""
    return (rank - (1 << 31)) << GROUP_BITS


@lru_cache(CACHE_SIZE)
def _order(value: Any) -> int:
    return _above_group(_rank(value))
