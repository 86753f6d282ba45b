"""The exact top few among very many values, found without reading them all. Ties go by the value's text."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from records import bulk
from search import facets, figures
from search.clauses import Between, OneOf, all_of, any_of
from search.engines import Index
from search.fields import facet_field, range_field
from search.filtering import matches
from search.selection import Selection
from search.sync import ask

# Past this many candidates, counting every value costs no more.
MOST_CANDIDATES = 5_000
# How many of the highest values are read at first, for each place in a ranking.
FIRST_DEPTH = 8
# Elasticsearch takes about a thousand clauses in one query.
GROUPS_AT_ONCE = 50


class Mean(NamedTuple):
    name: str
    size: int
    mean: float


def commonest(selection: Selection, name: str, size: int, least: int = 1) -> dict[str, int]:
    """A facet's commonest values, in order, of those that occur at least so often."""
    found = ask(selection.kind, lambda index: _candidates(index, selection, name, size, least))
    if found is None:
        found = {value: times for (value,), times in figures.counts(selection, name).items()}
    return {value: found[value] for value in facets.commonest(found)[:size] if found[value] >= least}


def highest_means(
    selection: Selection, of: str, by: str, within: str, sizes: Mapping[str, int], size: int
) -> dict[str, list[Mean]]:
    """For each value of `within`, the values of `by` with the highest mean of a range, to two decimals.

    `sizes` names the values of `within` that are wanted, and says roughly how many records each has.

    A mean can reach a floor only if one of its values does. So only the names found above a floor are averaged, and
    the floor is lowered until the last of the ranking lies above it.
    """
    overall = figures.spreads(selection, of).get(())
    ranked: dict[str, list[Mean]] = {}
    pending, depth = list(sizes), FIRST_DEPTH * size
    while overall and pending:
        part = selection.narrowed(OneOf(facet_field(within), pending))
        share = depth * len(pending) / max(1, sum(sizes[group] for group in pending))
        floor = overall.percentile(100 * (1 - share)) if share < 1 else None
        found: defaultdict[str, list[Mean]] = defaultdict(list)
        for candidates in [part] if floor is None else _reaching(part, of, floor, by, within):
            for (name, group), (times, mean) in figures.means(candidates, of, by, within).items():
                found[group].append(Mean(name, times, _to_cents(mean)))
        for group in pending:
            best = sorted(found[group], key=lambda one: (-one.mean, one.name))[:size]
            if floor is None or (len(best) == size and best[-1].mean > floor):
                ranked[group] = best
        pending, depth = [group for group in pending if group not in ranked], depth * 5
    return {group: ranked[group] for group in sizes if ranked.get(group)}


def _to_cents(mean: float) -> float:
    """Half goes up, as in SQL. The inner rounding keeps the order in which an engine added from deciding."""
    return math.floor(round(mean * 100, 4) + 0.5) / 100


def _reaching(selection: Selection, of: str, floor: float, by: str, within: str) -> Iterator[Selection]:
    """In parts, all the records of those pairs of values that have some record above the floor."""
    names = defaultdict(list)
    for name, group in figures.means(selection.narrowed(Between(range_field(of), floor)), of, by, within):
        names[group].append(name)
    for groups in bulk.chunks(names, GROUPS_AT_ONCE):
        pairs = (all_of(OneOf(facet_field(within), [group]), OneOf(facet_field(by), names[group])) for group in groups)
        yield selection.narrowed(any_of(*pairs))


def _candidates(index: Index, selection: Selection, name: str, size: int, least: int) -> dict[str, int] | None:
    """Exact counts that surely include the commonest. None if that takes too many."""
    clause, facet, field = matches(index, selection), selection.kind.searchable.facet(name), facet_field(name)
    asked = 2 * size + 20
    while asked <= MOST_CANDIDATES:
        answer = index.aggregate(clause, {field: facets.terms(field, asked)})[field]
        found = facets.exact_counts(index, clause, facet, answer)
        if not answer["sum_other_doc_count"]:
            return found
        # No value that was cut off can occur more often than this.
        limit = answer["buckets"][-1]["doc_count"] + answer["doc_count_error_upper_bound"]
        if limit < least or sum(times > limit for times in found.values()) >= size:
            return found
        asked *= 6
    return None
