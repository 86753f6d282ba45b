"""What an engine must do. Ranking, paging, facets and sync are written once, on top of this."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from importlib import import_module
from typing import Any, Protocol, cast

from django.conf import settings

from records.kinds import Kind
from search.clauses import Clause

# A group's values by field, with its texts as tokens. A number with no value is an empty list.
Entry = dict[str, Any]
# The highest `limit`: Elasticsearch gives no more in one answer.
MOST_AT_ONCE = 10_000


class TooManyBuckets(Exception):
    """The answer to an aggregation would be larger than the engine gives at once."""


class Index(Protocol):
    """Reads what has been committed. Each method may raise `Unavailable`."""

    # For answers that hold as long as this object does.
    memo: dict[str, Any]

    def count(self, clause: Clause) -> int: ...

    def top(
        self, clause: Clause, key: str, limit: int, *, offset: int = 0, rising: bool = False
    ) -> tuple[int, list[int]]:
        """How many match, and the highest (or lowest) values of a key field among them."""

    def aggregate(self, clause: Clause, aggregations: Mapping[str, Any]) -> dict[str, Any]:
        """`terms` and `range`, asked and answered as in Elasticsearch.

        One that is named after its field, and has only a size, may be answered in a faster way.
        """


class Writer(Protocol):
    def put(self, entries: Sequence[Entry], replaced: Sequence[int]) -> None:
        """Add entries, in place of those that the groups in `replaced` had."""

    def commit(self) -> None:
        """Make what was put durable and searchable."""


class Engine(Protocol):
    def open_index(self, kind: Kind) -> Index:
        """It, or its first use, raises `NoIndex` if the index has to be built."""

    def is_built(self, kind: Kind) -> bool: ...

    def updating(self, kind: Kind) -> AbstractContextManager[Writer]:
        """The block must commit. Its end may wait for the engine to tidy up."""

    def rebuilding(self, kind: Kind) -> AbstractContextManager[Writer]:
        """Fills a new index, which takes the old one's place at once when the block ends."""


def longest_stride() -> int:
    """The highest `limit` for a walk through all matches. Each step passes over the whole index, so few are best."""
    return MOST_AT_ONCE if settings.ELASTICSEARCH_URL else 200_000


def engine() -> Engine:
    name = "elastic" if settings.ELASTICSEARCH_URL else "embedded"
    return cast(Engine, import_module(f"{__name__}.{name}"))
