"""Turns a selection into clauses."""

from collections.abc import Collection
from dataclasses import replace

from django.utils import timezone

from records.searchable import PUBLISHED, Facet
from search.clauses import Between, Clause, Not, OneOf, all_of
from search.engines import Index
from search.fields import CURRENCY, LONGEST_VALUE, STATUS, facet_field, range_field
from search.selection import Selection

# The name under which all conditions on money are left out together.
MONEY = "$"
_CLOSED = OneOf(STATUS, ("closed",))


def currencies(index: Index) -> list[str]:
    """Those that records state, the commonest among open ones first."""
    if "currencies" not in index.memo:
        asked = {"terms": {"field": CURRENCY, "size": 200, "shard_size": 1000}}
        buckets = index.aggregate(Not(_CLOSED), {"a": asked})["a"]["buckets"]
        buckets.sort(key=lambda bucket: (-bucket["doc_count"], bucket["key"]))
        index.memo["currencies"] = [bucket["key"] for bucket in buckets if bucket["key"]]
    return index.memo["currencies"]


def with_currency(index: Index, selection: Selection) -> Selection:
    if selection.currency or not selection.kind.searchable.currency:
        return selection
    return replace(selection, currency=next(iter(currencies(index)), None))


def in_currency(selection: Selection) -> Clause:
    return OneOf(CURRENCY, [selection.currency] if selection.currency else [])


def limits_money(selection: Selection) -> bool:
    searchable = selection.kind.searchable
    return any(facet.is_money and facet.name in selection.choices for facet in searchable.facets) or any(
        span.is_money and span.name in selection.bounds for span in searchable.ranges
    )


def matches(index: Index, selection: Selection) -> Clause:
    """All that the selection asks for."""
    return clause_of(with_currency(index, selection) if limits_money(selection) else selection)


def clause_of(selection: Selection, without: Collection[str] = ()) -> Clause:
    """For a selection whose currency is settled. `without` names facets whose choices are left out, or `MONEY`."""
    searchable = selection.kind.searchable
    clauses = [selection.parsed.clause, *selection.extra]
    clauses += [OneOf(facet_field(name), [value[:LONGEST_VALUE]]) for name, value in selection.required]
    if selection.kind.closes and selection.closed != "include":
        clauses.append(_CLOSED if selection.closed == "only" else Not(_CLOSED))
    for facet in searchable.facets:
        if facet.name in selection.choices and facet.name not in without and not (facet.is_money and MONEY in without):
            clauses.append(chosen(selection, facet))
    for span in searchable.ranges:
        if span.name in selection.bounds and not (span.is_money and MONEY in without):
            clauses.append(Between(range_field(span.name), *selection.bounds[span.name]))
            clauses += [in_currency(selection)] if span.is_money else []
    return all_of(*clauses)


def chosen(selection: Selection, facet: Facet) -> Clause:
    values = selection.choices[facet.name]
    if facet.days:
        return Between(range_field(PUBLISHED.name), low=min(first_day(facet, value) for value in values))
    return OneOf(facet_field(facet.name), [as_indexed(selection, facet, value) for value in values])


def as_indexed(selection: Selection, facet: Facet, value: str) -> str:
    return f"{selection.currency} {value}" if facet.is_money else value[:LONGEST_VALUE]


def first_day(facet: Facet, value: str) -> int:
    return timezone.localdate().toordinal() - facet.days[value] + 1
