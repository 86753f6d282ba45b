"""Finds entries that differ from the database, as after an edit in SQL or a restored backup."""

from django.db import transaction

from records import bulk, outbox
from records.kinds import Kind
from search.clauses import Between, all_of
from search.engines import Index
from search.entries import BATCH, all_groups, read_entries
from search.fields import GROUP_MASK
from search.finding import newest_group
from search.sync import ask

COMPARED_AT_ONCE = 5_000


def mend(kind: Kind) -> int:
    """Mark each group whose entry is missing, outdated or left over, for the next drain. Returns how many."""
    wrong, low = 0, 0
    # Above the last group there can be only leftovers, apart from what is stored while this runs.
    highest = newest_group(kind)
    for groups in all_groups(kind, COMPARED_AT_ONCE):
        stamps = {entry["stamp"] for part in bulk.chunks(groups, BATCH) for entry in read_entries(kind, part)}
        wrong += _compare(kind, Between("group", low, groups[-1]), stamps)
        low = groups[-1] + 1
    return wrong + _compare(kind, Between("group", low, max(low, highest)), set())


def _compare(kind: Kind, span: Between, expected: set[int]) -> int:
    groups = {stamp & GROUP_MASK for stamp in expected ^ ask(kind, lambda index: _stamps(index, span))}
    if groups:
        with transaction.atomic():
            outbox.mark(kind, groups)
    return len(groups)


def _stamps(index: Index, span: Between) -> set[int]:
    total, stamps = index.top(span, "stamp", COMPARED_AT_ONCE)
    while total > COMPARED_AT_ONCE:
        total, more = index.top(all_of(span, Between("stamp", high=stamps[-1] - 1)), "stamp", COMPARED_AT_ONCE)
        stamps += more
    return set(stamps)
