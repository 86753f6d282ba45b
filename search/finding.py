"""Answers a selection. Each function raises `Unavailable` while the engine cannot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from records import bulk
from records.kinds import Kind
from search.clauses import EVERYTHING, groups_above
from search.engines import MOST_AT_ONCE, Index, longest_stride
from search.facets import Count, count_facets, terms
from search.fields import CURRENCY
from search.filtering import MONEY, clause_of, currencies, limits_money, matches, with_currency
from search.ordering import page_of
from search.selection import PAGE_SIZE, Selection
from search.sync import ask
from search.threads import together


@dataclass
class Results:
    kind: Kind
    total: int
    groups: list[int]
    facets: dict[str, list[Count]]
    # The currency in force, and all that records state.
    currency: str | None
    currencies: list[str]
    # Records that a limit on pay left out because they state none, or state it in another currency.
    without_pay: int
    other_currency: int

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
    later, limit = selection.narrowed(groups_above(after)), min(limit, longest_stride())
    return ask(selection.kind, lambda index: index.top(matches(index, later), "group", limit, rising=True)[1])


def matching_groups(selection: Selection) -> list[int]:
    """Every match, rising."""
    if limits_money(selection):
        selection = ask(selection.kind, lambda index: with_currency(index, selection))
    groups: list[int] = []
    while True:
        groups += (step := groups_after(selection, groups[-1] if groups else 0, longest_stride()))
        if len(step) < longest_stride():
            return groups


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
    selection, size = with_currency(index, selection), min(size, MOST_AT_ONCE)
    (total, counts), groups, left_out = together(
        lambda: count_facets(index, selection) if facets else (index.count(clause_of(selection)), {}),
        lambda: page_of(index, selection, (selection.page - 1) * size, size) if size else [],
        lambda: _left_out(index, selection) if facets and limits_money(selection) else (0, 0),
    )
    stated = currencies(index) if facets and selection.kind.searchable.currency else []
    return Results(selection.kind, total, groups, counts, selection.currency, stated, *left_out)


def _left_out(index: Index, selection: Selection) -> tuple[int, int]:
    answer = index.aggregate(clause_of(selection, without=[MONEY]), {CURRENCY: terms(CURRENCY, 100)})[CURRENCY]
    counts = {bucket["key"]: bucket["doc_count"] for bucket in answer["buckets"]}
    return counts.pop("", 0), sum(number for code, number in counts.items() if code != selection.currency)
