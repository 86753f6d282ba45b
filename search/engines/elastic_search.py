"""Searches an index on Elasticsearch or OpenSearch."""

from collections.abc import Mapping
from typing import Any

from records import bulk
from search.clauses import AllOf, AnyOf, Between, Clause, Not, OneOf, Phrase, Prefix, all_of
from search.engines import MOST_AT_ONCE
from search.engines.elastic_client import client, failures_reported

# The most that one `terms` query takes.
MOST_TERMS = 65_536


class Remote:
    def __init__(self, alias: str) -> None:
        self.alias = alias
        self.memo: dict[str, Any] = {}

    def count(self, clause: Clause) -> int:
        return self._search(clause, size=0, track_total_hits=True)["hits"]["total"]["value"]

    def top(
        self, clause: Clause, key: str, limit: int, *, offset: int = 0, rising: bool = False
    ) -> tuple[int, list[int]]:
        sort = [{key: "asc" if rising else "desc"}]
        if offset + limit <= MOST_AT_ONCE:
            hits = self._search(clause, sort=sort, from_=offset, size=limit, track_total_hits=True)["hits"]
            return hits["total"]["value"], [hit["sort"][0] for hit in hits["hits"]]
        # The server pages only so far. No two keys are equal, so each hop can start past the last one's.
        total, rest = self.count(clause), clause
        if offset >= total:
            return total, []
        while offset + limit > MOST_AT_ONCE:
            hop = min(offset, MOST_AT_ONCE)
            hits = self._search(rest, sort=sort, from_=hop - 1, size=1, track_total_hits=False)["hits"]
            if not hits["hits"]:
                return total, []
            last = hits["hits"][0]["sort"][0]
            rest = all_of(clause, Between(key, low=last + 1) if rising else Between(key, high=last - 1))
            offset -= hop
        return total, self.top(rest, key, limit, offset=offset, rising=rising)[1]

    def aggregate(self, clause: Clause, aggregations: Mapping[str, Any]) -> dict[str, Any]:
        return self._search(clause, size=0, track_total_hits=False, aggregations=aggregations)["aggregations"]

    def _search(self, clause: Clause, **options: Any) -> dict[str, Any]:
        query = {"bool": {"filter": [_query(clause)]}}
        with failures_reported():
            # With a shard missing, an error is better than a total that is too low.
            return client().search(index=self.alias, query=query, allow_partial_search_results=False, **options).body


def _query(clause: Clause) -> dict[str, Any]:
    match clause:
        case Phrase(field, (token,)):
            return {"term": {field: token}}
        case Phrase(field, tokens):
            return {"match_phrase": {field: " ".join(tokens)}}
        case Prefix(field, start):
            return {"prefix": {field: start}}
        case OneOf(field, values):
            return _any([{"terms": {field: part}} for part in bulk.chunks(values, MOST_TERMS)])
        case Between(field, None, None):
            return {"exists": {"field": field}}
        case Between(field, low, high):
            return {"range": {field: {end: value for end, value in (("gte", low), ("lte", high)) if value is not None}}}
        case AnyOf(clauses):
            return _any([_query(part) for part in clauses])
        case Not():
            return _query(AllOf((clause,)))
        case AllOf(clauses):
            wanted = [_query(part) for part in clauses if not isinstance(part, Not)]
            unwanted = [_query(part.clause) for part in clauses if isinstance(part, Not)]
            return {"bool": {"filter": wanted, "must_not": unwanted}}
    raise TypeError(clause)


def _any(queries: list[dict[str, Any]]) -> dict[str, Any]:
    if len(queries) == 1:
        return queries[0]
    return {"bool": {"should": queries, "minimum_should_match": 1}} if queries else {"match_none": {}}
