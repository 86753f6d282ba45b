"""Offers titles, companies and the like that hold what the user has typed so far."""

from dataclasses import dataclass

from records.kinds import Kind
from search.analysis import fold, matching
from search.clauses import Clause, Phrase, Prefix, all_of
from search.engines import Index
from search.facets import commonest, exact_counts, terms
from search.fields import facet_field, text_field
from search.filtering import clause_of
from search.selection import Selection
from search.sync import ask

LONGEST_TYPED = 40


@dataclass(frozen=True)
class Suggestion:
    text: str
    # The facet that has this value, and how many open records have it.
    facet: str
    count: int


def suggest(kind: Kind, typed: str, limit: int = 8) -> list[Suggestion]:
    """The commonest of each facet take turns, so that companies are not crowded out by titles."""
    typed = " ".join(typed.split())
    if len(typed) > LONGEST_TYPED:
        return []
    return ask(kind, lambda index: _suggest(index, kind, typed, limit))


def _suggest(index: Index, kind: Kind, typed: str, limit: int) -> list[Suggestion]:
    ranked = []
    for text in kind.searchable.texts:
        if text.suggests and (begun := _begun(text_field(text.column), typed)):
            clause, facet = all_of(begun, clause_of(Selection(kind))), kind.searchable.facet(text.suggests)
            field = facet_field(facet.name)
            # A record's other tags are counted too, so more are asked for than are needed.
            answer = index.aggregate(clause, {field: terms(field, 5 * limit if facet.many else limit)})[field]
            fitting = [bucket for bucket in answer["buckets"] if fold(typed) in fold(bucket["key"])][:limit]
            counts = exact_counts(index, clause, facet, answer | {"buckets": fitting})
            ranked += [(place, Suggestion(v, text.suggests, counts[v])) for place, v in enumerate(commonest(counts))]
    return [found for _, found in sorted(ranked, key=lambda pair: (pair[0], -pair[1].count))[:limit]]


def _begun(field: str, typed: str) -> Clause | None:
    """As `matching`, but the last word may be unfinished."""
    clause = matching(field, typed)
    if not isinstance(clause, Phrase):
        return clause
    *whole, last = clause.tokens
    return all_of(*([Phrase(field, tuple(whole))] if whole else []), Prefix(field, last))
