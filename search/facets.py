"""Counts the values of facets, each ignoring its own choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from records.searchable import PUBLISHED, Facet
from search.clauses import Clause, OneOf, all_of
from search.engines import Index
from search.fields import STATUS, facet_field, range_field
from search.filtering import as_indexed, clause_of, first_day
from search.selection import Selection
from search.threads import together

if TYPE_CHECKING:
    from records.searchable import Label


@dataclass(frozen=True)
class Count:
    value: str
    label: Label
    count: int
    chosen: bool


def count_facets(index: Index, selection: Selection) -> tuple[int, dict[str, list[Count]]]:
    """The total, and each facet's values. One pass serves all facets with no choice, and each other needs its own."""
    facets = [facet for facet in selection.kind.searchable.facets if facet.size]
    free = [facet for facet in facets if facet.name not in selection.choices]
    (total, counts), *others = together(
        partial(_tally, index, clause_of(selection), free, selection),
        *(
            partial(_tally, index, clause_of(selection, without=[facet.name]), [facet], selection)
            for facet in facets
            if facet.name in selection.choices
        ),
    )
    for _, more in others:
        counts |= more
    return total, {facet.name: _listed(selection, facet, counts[facet.name]) for facet in facets}


def terms(field: str, size: int) -> dict[str, Any]:
    """Ask for a field's commonest values. Each part of the index offers only its own, as all would be slow."""
    return {"terms": {"field": field, "size": 2 * size, "shard_size": 2 * size + 60}}


def counts_in(answer: Mapping[str, Any]) -> dict[str, int]:
    return {bucket["key"]: bucket["doc_count"] for bucket in answer["buckets"] if bucket["key"]}


def exact_counts(
    index: Index, clause: Clause, facet: Facet, answer: Mapping[str, Any], also: Sequence[str] = ()
) -> dict[str, int]:
    """The counts from an answer to `terms`, and of the values in `also`. Any that may be too low are counted again."""
    counts = counts_in(answer)
    doubtful = list(counts) if answer["doc_count_error_upper_bound"] else []
    doubtful += [value for value in also if value not in counts and answer["sum_other_doc_count"]]
    if doubtful:
        field = facet_field(facet.name)
        asked: dict[str, Any] = {"field": field, "size": len(doubtful), "shard_size": len(doubtful)}
        asked |= {"include": doubtful} if facet.many else {}
        counts |= counts_in(index.aggregate(all_of(clause, OneOf(field, doubtful)), {"a": {"terms": asked}})["a"])
    return counts


def commonest(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=lambda value: (-counts[value], value))


def _tally(
    index: Index, clause: Clause, facets: list[Facet], selection: Selection
) -> tuple[int, dict[str, dict[str, int]]]:
    asked = {facet_field(facet.name): _ask(facet) for facet in facets}
    answers = index.aggregate(clause, asked | {STATUS: terms(STATUS, 2)})
    counts = {}
    for facet in facets:
        field = facet_field(facet.name)
        if facet.days:
            counts[facet.name] = _recent(facet, answers[field])
        else:
            also = [as_indexed(selection, facet, value) for value in selection.choices.get(facet.name, ())]
            counts[facet.name] = exact_counts(index, clause, facet, answers[field], also)
    return sum(counts_in(answers[STATUS]).values()), counts


def _ask(facet: Facet) -> dict[str, Any]:
    if not facet.days:
        return terms(facet_field(facet.name), facet.size)
    # tantivy's ranges cannot overlap, so they are added up afterwards.
    starts = sorted(first_day(facet, value) for value in facet.days)
    ranges = [{"from": start, "to": end} for start, end in pairwise(starts)]
    return {"range": {"field": range_field(PUBLISHED.name), "ranges": [*ranges, {"from": starts[-1]}]}}


def _recent(facet: Facet, answer: Mapping[str, Any]) -> dict[str, int]:
    starts = {value: first_day(facet, value) for value in facet.days}
    return {
        value: sum(bucket["doc_count"] for bucket in answer["buckets"] if bucket.get("from", 0) >= start)
        for value, start in starts.items()
    }


def _listed(selection: Selection, facet: Facet, counts: dict[str, int]) -> list[Count]:
    """A chosen value is listed even with a count of 0, so that it can be taken back."""
    chosen = selection.choices.get(facet.name, ())
    values = list(facet.labels) or dict.fromkeys([*commonest(counts)[: facet.size], *chosen])
    return [
        Count(value, facet.labels.get(value, value), count, value in chosen)
        for value in values
        if (count := counts.get(as_indexed(selection, facet, value), 0)) or value in chosen
    ]
