"""Exact counts, sums and percentiles over any selection, for charts and reports.

A name in `by` is a facet's (`city`, `title`), `currency`, `status`, or `range:` and a range's (`range:pay`,
`range:date`). Records that lack a value are left out: compare with `finding.count` to say how many.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import floor, fsum
from typing import Any

from records.kinds import Kind
from search.clauses import Between, Clause, all_of
from search.engines import Index, TooManyBuckets
from search.fields import facet_field, range_field
from search.filtering import clause_of, in_currency, with_currency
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
        values = sorted(self.counts)
        ends = list(accumulate(self.counts[value] for value in values))
        place = (ends[-1] - 1) * percent / 100
        low, high = (values[bisect_right(ends, min(rank, ends[-1] - 1))] for rank in (floor(place), floor(place) + 1))
        return low + (high - low) * (place - floor(place))


def counts(selection: Selection, *by: str) -> dict[Key, int]:
    """How many records have each combination of values. Money counts only in the selection's currency."""
    return ask(selection.kind, lambda index: _counts(index, selection, by))


def spreads(selection: Selection, of: str, *by: str) -> dict[Key, Spread]:
    """The values of a range, such as `pay`, for each combination. With no `by`, the one key is `()`."""
    found: defaultdict[Key, dict[float, int]] = defaultdict(dict)
    for key, times in counts(selection, *by, f"range:{of}").items():
        found[key[:-1]][key[-1]] = times
    return {key: Spread(values) for key, values in found.items()}


def _counts(index: Index, selection: Selection, by: Sequence[str]) -> dict[Key, int]:
    kind, selection = selection.kind, with_currency(index, selection)
    money = [_is_money(kind, name) for name in by]
    clause = all_of(clause_of(selection), *([in_currency(selection)] if any(money) else []))
    fields = [range_field(name[6:]) if name.startswith("range:") else facet_field(name) for name in by]
    found = _gather(index, clause, fields)
    # A band of pay is indexed with its currency in front.
    bands = [is_money and not name.startswith("range:") for name, is_money in zip(by, money, strict=True)]
    if not any(bands):
        return dict(found)
    return {
        tuple(value.partition(" ")[2] if is_band else value for value, is_band in zip(key, bands, strict=True)): times
        for key, times in found.items()
    }


def _is_money(kind: Kind, name: str) -> bool:
    if name in ("currency", "status"):
        return False
    known = {f"range:{span.name}": span.is_money for span in kind.searchable.ranges}
    return (known | {facet.name: facet.is_money for facet in kind.searchable.facets if not facet.days})[name]


def _gather(index: Index, clause: Clause, fields: Sequence[str]) -> Counter[Key]:
    """If there are too many combinations for one answer, each half of the records is asked in turn."""
    asked: dict[str, Any] = {}
    for field in reversed(fields):
        terms = {"field": field, "size": MOST_BUCKETS, "shard_size": MOST_BUCKETS}
        asked = {"a": {"terms": terms, **({"aggs": asked} if asked else {})}}
    found: Counter[Key] = Counter()
    try:
        _collect(index.aggregate(clause, asked)["a"], (), found)
    except TooManyBuckets:
        (low,), (high,) = (index.top(clause, "group", 1, rising=rising)[1] for rising in (True, False))
        if low == high:
            raise
        middle = (low + high) // 2
        found = _gather(index, all_of(clause, Between("group", low, middle)), fields)
        found.update(_gather(index, all_of(clause, Between("group", middle + 1, high)), fields))
    return found


def _collect(answer: Mapping[str, Any], key: Key, found: Counter[Key]) -> None:
    if answer["sum_other_doc_count"]:
        raise TooManyBuckets
    for bucket in answer["buckets"]:
        if (value := bucket["key"]) == "":
            continue
        # The engines differ in how they write a whole number, such as a day.
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        if "a" in bucket:
            _collect(bucket["a"], (*key, value), found)
        else:
            found[*key, value] = bucket["doc_count"]
