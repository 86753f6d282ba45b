"""Answers a selection. Each function raises `Unavailable` while the engine cannot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from records import bulk
from records.kinds import Kind
from search.clauses import EVERYTHING, groups_above
from search.engines import MOST_AT_ONCE, Index
from search.facets import Count, count_facets, counts_in, terms
from search.fields import CURRENCY, STATUS
from search.filtering import MONEY, clause_of, currencies, limits_money, matches, with_currency
from search.ordering import page_of
from search.selection import PAGE_SIZE, Selection
from search.sync import ask


@dataclass
class Results:
    kind: Kind
    total: int = 0
    groups: list[int] = field(default_factory=list)
    facets: dict[str, list[Count]] = field(default_factory=dict)
    # The currency in force, and all that records state.
    currency: str | None = None
    currencies: list[str] = field(default_factory=list)
    # Records that a limit on pay left out because they state none, or state it in another currency.
    without_pay: int = 0
    other_currency: int = 0

    @cached_property
    def records(self) -> list[Any]:
        return shown_records(self.kind, self.groups)


def search(selection: Selection, size: int = PAGE_SIZE, facets: bool = True) -> Results:
    """One page. Past the last one, `groups` is empty."""
    return ask(selection.kind, lambda index: _search(index, selection, size, facets))


def count(selection: Selection) -> int:
    return ask(selection.kind, lambda index: index.count(matches(index, selection)))


def groups_after(selection: Selection, after: int, limit: int) -> list[int]:
    """The first matches above a group id, rising. A walk by this misses nothing that matched all along."""
    later, limit = selection.narrowed(groups_above(after)), min(limit, MOST_AT_ONCE)
    return ask(selection.kind, lambda index: index.top(matches(index, later), "group", limit, rising=True)[1])


def iter_groups(selection: Selection) -> Iterator[list[int]]:
    """Every match, rising, in batches that fit one SQL query."""
    if limits_money(selection):
        selection = ask(selection.kind, lambda index: with_currency(index, selection))
    after = 0
    while groups := groups_after(selection, after, MOST_AT_ONCE):
        yield from bulk.chunks(groups)
        after = groups[-1]


def newest_group(kind: Kind) -> int:
    """The highest group id that search knows, or 0."""
    return ask(kind, _newest)


def shown_records(kind: Kind, groups: Sequence[int]) -> list[Any]:
    """The shown copy of each group, in this order. A group deleted since it was indexed is passed over."""
    shown = kind.model.objects.filter(duplicate_of=None)
    found = {record.group: record for chunk in bulk.chunks(groups) for record in shown.filter(group__in=chunk)}
    return [found[group] for group in groups if group in found]


def _newest(index: Index) -> int:
    if "newest" not in index.memo:
        index.memo["newest"] = max(index.top(EVERYTHING, "group", 1)[1], default=0)
    return index.memo["newest"]


def _search(index: Index, selection: Selection, size: int, facets: bool) -> Results:
    selection = with_currency(index, selection)
    results = Results(selection.kind, currency=selection.currency)
    if facets:
        results.total, results.facets = count_facets(index, selection)
        results.currencies = currencies(index) if selection.kind.searchable.currency else []
    else:
        results.total = index.count(clause_of(selection))
    if facets and limits_money(selection):
        asked = {STATUS: terms(STATUS, 2), CURRENCY: terms(CURRENCY, 100)}
        answers = index.aggregate(clause_of(selection, without=[MONEY]), asked)
        stated = counts_in(answers[CURRENCY])
        results.without_pay = sum(counts_in(answers[STATUS]).values()) - sum(stated.values())
        results.other_currency = sum(number for code, number in stated.items() if code != selection.currency)
    offset = (selection.page - 1) * size
    if size and offset < results.total:
        results.groups = page_of(index, selection, offset, min(size, results.total - offset, MOST_AT_ONCE))
    return results
