"""Exact counts, sums and percentiles over any selection, for charts and reports.

A name in `by` is a facet's (`city`, `title`), `currency`, `status`, or `range:` and a range's (`range:pay`,
`range:date`). Records that lack a value are left out, and `having` says how many have one.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import floor, fsum
from typing import Any

from records.kinds import Kind
from search.clauses import Between, Clause, Not, OneOf, all_of
from search.engines import Index, TooManyBuckets
from search.fields import Type, facet_field, fields_of, range_field
from search.filtering import clause_of, in_currency, matches, with_currency
from search.selection import Selection
from search.sync import ask

Key = tuple[Any, ...]
# Just under what both engines give in one answer.
MOST_BUCKETS = 64_000


@dataclass(frozen=True)
class Spread:
    """How often each value occurs, which is all that any exact statistic needs."""

    counts: Mapping[float, int]

    @property
    def count(self) -> int:
        return sum(self.counts.values())

    @property
    def sum(self) -> float:
        return fsum(value * times for value, times in self.counts.items())

    @property
    def mean(self) -> float:
        return self.sum / self.count

    def percentile(self, percent: float) -> float:
        """Between two values it interpolates, as NumPy, Excel and SQL's `percentile_cont` do."""
        values, ends = self._ranks
        place = (ends[-1] - 1) * percent / 100
        low, high = (values[bisect_right(ends, min(rank, ends[-1] - 1))] for rank in (floor(place), floor(place) + 1))
        return low + (high - low) * (place - floor(place))

    @cached_property
    def _ranks(self) -> tuple[list[float], list[int]]:
        values = sorted(self.counts)
        return values, list(accumulate(map(self.counts.__getitem__, values)))


def counts(selection: Selection, *by: str) -> dict[Key, int]:
    """How many records have each combination of values. Money counts only in the selection's currency."""
    found = ask(selection.kind, lambda index: _tally(index, selection, by))[0]
    return {key: times for key, times in found.items() if "" not in key}


def spreads(selection: Selection, of: str, *by: str) -> dict[Key, Spread]:
    """The values of a range, such as `pay`, for each combination. With no `by`, the one key is `()`."""
    found: defaultdict[Key, dict[float, int]] = defaultdict(dict)
    for key, times in counts(selection, *by, f"range:{of}").items():
        found[key[:-1]][key[-1]] = times
    return {key: Spread(values) for key, values in found.items()}


def means(selection: Selection, of: str, *by: str) -> dict[Key, tuple[int, float]]:
    """How many records have a value in a range, and its mean. Here a facet's missing value is kept, as ""."""
    stated = selection.narrowed(Between(range_field(of)))
    found, sums = ask(selection.kind, lambda index: _tally(index, stated, by, f"range:{of}"))
    return {key: (times, sums[key] / times) for key, times in found.items()}


def having(selection: Selection, name: str) -> int:
    """How many records have any value of a facet or range."""
    field = _field(name)
    clause = Not(OneOf(field, [""])) if fields_of(selection.kind)[field] is Type.KEYWORD else Between(field)
    return ask(selection.kind, lambda index: index.count(matches(index, selection.narrowed(clause))))


def _tally(
    index: Index, selection: Selection, by: Sequence[str], summed: str | None = None
) -> tuple[Mapping[Key, int], Mapping[Key, float]]:
    kind, selection = selection.kind, with_currency(index, selection)
    money = [_is_money(kind, name) for name in by]
    is_money = any(money) or (summed and _is_money(kind, summed))
    clause = all_of(clause_of(selection), *([in_currency(selection)] if is_money else []))
    asked: dict[str, Any] = {"sum": {"sum": {"field": _field(summed)}}} if summed else {}
    for name in reversed(by):
        terms = {"field": _field(name), "size": MOST_BUCKETS, "shard_size": MOST_BUCKETS}
        asked = {"a": {"terms": terms, **({"aggs": asked} if asked else {})}}
    found: Counter[Key] = Counter()
    sums: defaultdict[Key, float] = defaultdict(float)
    # A band of pay is indexed with its currency in front.
    bands = [is_money and not name.startswith("range:") for name, is_money in zip(by, money, strict=True)]
    for key, bucket in _gather(index, clause, asked):
        if any(bands):
            key = tuple(
                value.partition(" ")[2] if is_band else value for value, is_band in zip(key, bands, strict=True)
            )
        found[key] += bucket["doc_count"]
        if summed:
            sums[key] += bucket["sum"]["value"]
    return found, sums


def _field(name: str) -> str:
    return range_field(name[6:]) if name.startswith("range:") else facet_field(name)


def _is_money(kind: Kind, name: str) -> bool:
    if name in ("currency", "status"):
        return False
    known = {f"range:{span.name}": span.is_money for span in kind.searchable.ranges}
    return (known | {facet.name: facet.is_money for facet in kind.searchable.facets if not facet.days})[name]


def _gather(index: Index, clause: Clause, asked: Mapping[str, Any]) -> list[tuple[Key, Any]]:
    """The innermost buckets. If there are too many for one answer, each half of the records is asked in turn."""
    try:
        return _flatten(index.aggregate(clause, asked)["a"], ())
    except TooManyBuckets:
        (low,), (high,) = (index.top(clause, "group", 1, rising=rising)[1] for rising in (True, False))
        if low == high:
            raise
        middle = (low + high) // 2
        halves = Between("group", low, middle), Between("group", middle + 1, high)
        return [found for half in halves for found in _gather(index, all_of(clause, half), asked)]


def _flatten(answer: Mapping[str, Any], key: Key) -> list[tuple[Key, Any]]:
    if answer["sum_other_doc_count"]:
        raise TooManyBuckets
    found = []
    for bucket in answer["buckets"]:
        value = bucket["key"]
        # The engines differ in how they write a whole number, such as a day.
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        if "a" in bucket:
            found += _flatten(bucket["a"], (*key, value))
        else:
            found.append(((*key, value), bucket))
    return found
