"""Searches one commit of an embedded index."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

import tantivy
from tantivy import FieldType, Occur, Order, Query

from search.clauses import AllOf, AnyOf, Between, Clause, Not, OneOf, Phrase, Prefix
from search.engines import TooManyBuckets
from search.engines.tantivy_lists import walk, walking_is_faster
from search.errors import NoIndex
from search.fields import Type
from search.threads import together

# A file of this name in an index's folder has it rebuilt.
DAMAGED = "damaged"
# Up to this many values, a union of terms skips ahead faster than a set, which is worked out whole.
FEW_VALUES = 8
_UNREADABLE = re.compile("corrupt|io error|failed to open", re.IGNORECASE)


def is_failure(error: BaseException) -> bool:
    """tantivy raises ValueError for a file that it cannot use, or panics, which is no Exception."""
    return isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException"


def condemn(folder: Path) -> None:
    """Have this index rebuilt. Another process may still have lost files open, and so see nothing wrong."""
    with suppress(OSError):
        (folder / DAMAGED).touch()


class Snapshot:
    def __init__(self, index: tantivy.Index, folder: Path, fields: Mapping[str, Type]) -> None:
        self.searcher, self.schema = index.searcher(), index.schema
        self.folder, self.fields = folder, fields
        self.memo: dict[str, Any] = {}
        self.sets: deque[tuple[OneOf, Query]] = deque(maxlen=4)
        self.lock = Lock()

    def count(self, clause: Clause) -> int:
        query = self._query(clause)
        with self._reading():
            return int(self.searcher.aggregate(query, {"n": {"value_count": {"field": "group"}}})["n"]["value"])

    def top(
        self, clause: Clause, key: str, limit: int, *, offset: int = 0, rising: bool = False
    ) -> tuple[int, list[int]]:
        query, order = self._query(clause), Order.Asc if rising else Order.Desc
        # tantivy sets aside room for offset + limit hits.
        offset = min(offset, self.searcher.num_docs)
        with self._reading():
            found: Any = self.searcher.search(query, limit, order_by_field=key, offset=offset, order=order)
        return found.count, [value for value, _ in found.hits]

    def aggregate(self, clause: Clause, aggregations: Mapping[str, Any]) -> dict[str, Any]:
        query = self._query(clause)
        lists = {
            name: asked["terms"]["size"]
            for name, asked in aggregations.items()
            if self.fields.get(name) is Type.LIST and "aggs" not in asked
        }
        with self._reading():
            if not (lists and walking_is_faster(self.searcher, clause, self.memo)):
                # It takes `shard_size` as another name for its `segment_size`.
                return self.searcher.aggregate(query, dict(aggregations))
            rest = {name: asked for name, asked in aggregations.items() if name not in lists}
            walked, aggregated = together(
                lambda: walk(self.searcher, query, lists), lambda: rest and self.searcher.aggregate(query, rest)
            )
            return walked | aggregated

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            if "limit was exceeded" in str(error):
                raise TooManyBuckets from error
            # A query that tantivy refuses must not cost a rebuild.
            if not is_failure(error) or (isinstance(error, ValueError) and not _UNREADABLE.search(str(error))):
                raise
            condemn(self.folder)
            raise NoIndex from error

    def _set(self, clause: OneOf) -> Query:
        """A reader's marks take long to translate, and each pass of a search has the same ones."""
        with self.lock:
            query = next((query for known, query in self.sets if known is clause), None)
            if query is None:
                query = Query.term_set_query(self.schema, clause.field, sorted(clause.values))
                self.sets.append((clause, query))
            return query

    def _query(self, clause: Clause) -> Query:
        match clause:
            case Phrase(field, (token,)):
                return Query.term_query(self.schema, field, token, "basic")
            case Phrase(field, tokens):
                return Query.phrase_query(self.schema, field, list(tokens))
            case Prefix(field, start):
                return Query.regex_query(self.schema, field, "".join(f"\\x{{{ord(c):x}}}" for c in start) + ".*")
            case OneOf(field, values) if len(values) <= FEW_VALUES:
                return _any([Query.term_query(self.schema, field, value, "basic") for value in values])
            case OneOf():
                return self._set(clause)
            case Between(field, None, None):
                return Query.exists_query(field)
            case Between(field, low, high):
                is_key = self.fields[field] is Type.KEY
                low, high = (end if end is None or is_key else float(end) for end in (low, high))
                type_ = FieldType.Integer if is_key else FieldType.Float
                return Query.range_query(self.schema, field, type_, low, high)
            case AnyOf(clauses):
                return _any([self._query(part) for part in clauses])
            case Not():
                return self._query(AllOf((clause,)))
            case AllOf(clauses):
                # Exclusions alone would match nothing.
                wanted = [self._query(part) for part in clauses if not isinstance(part, Not)] or [Query.all_query()]
                unwanted = [(Occur.MustNot, self._query(part.clause)) for part in clauses if isinstance(part, Not)]
                return Query.boolean_query([(Occur.Must, query) for query in wanted] + unwanted)
        raise TypeError(clause)


def _any(queries: list[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(Occur.Should, query) for query in queries]) if queries else Query.empty_query()
