"""Counts the values of list fields, such as tags, for searches that match much of the index.

tantivy's aggregation takes ten times as long over a list as over a single value. Walking each value's postings against
the matches is far faster once these are many. Every list's values are also indexed in one field, so one walk does all.
"""

from collections.abc import Mapping
from typing import Any

from tantivy import Query, Searcher

from search.clauses import AllOf, AnyOf, Clause, OneOf, Phrase

LISTED = "listed"
# Measured costs, in nanoseconds.
AGGREGATING_A_MATCH, WALKING_AN_ENTRY, WALKING_A_VALUE = 160, 15, 1600
# Past this many values, looking each one up to estimate a clause is not worth it.
MOST_LOOKED_UP = 50


def listed(names: list[str], entry: Mapping[str, Any]) -> list[str]:
    return [f"{name} {value}" for name in names for value in entry[name]]


def walking_is_faster(searcher: Searcher, clause: Clause, memo: dict[str, Any]) -> bool:
    saved = _at_most(searcher, clause) * AGGREGATING_A_MATCH - searcher.num_docs * WALKING_AN_ENTRY
    if saved > 0 and LISTED not in memo:
        memo[LISTED] = len(searcher.terms_with_prefix(LISTED, ""))
    return saved > 0 and saved > memo[LISTED] * WALKING_A_VALUE


def walk(searcher: Searcher, query: Query, sizes: Mapping[str, int]) -> dict[str, Any]:
    """Answers as a `terms` aggregation on each of these fields would."""
    answers: dict[str, Any] = {
        name: {"buckets": [], "sum_other_doc_count": 0, "doc_count_error_upper_bound": 0} for name in sizes
    }
    for term, count in searcher.terms_with_prefix(LISTED, "", query):
        name, _, value = term.partition(" ")
        if count and name in sizes:
            if len(answers[name]["buckets"]) < sizes[name]:
                answers[name]["buckets"].append({"key": value, "doc_count": count})
            else:
                answers[name]["sum_other_doc_count"] += count
    return answers


def _at_most(searcher: Searcher, clause: Clause) -> int:
    match clause:
        case Phrase(field, tokens):
            return min(searcher.doc_freq(field, token) for token in tokens)
        case OneOf("group", values):
            return len(values)
        case OneOf(field, values) if len(values) <= MOST_LOOKED_UP:
            return sum(searcher.doc_freq(field, value) for value in values)
        case AnyOf(clauses):
            return sum(_at_most(searcher, part) for part in clauses)
        case AllOf(clauses) if clauses:
            return min(_at_most(searcher, part) for part in clauses)
    return searcher.num_docs
