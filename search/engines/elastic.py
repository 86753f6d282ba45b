"""The index on Elasticsearch or OpenSearch. An alias names the one in use, so a rebuilt one takes over in one step."""

import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings

from records.hashing import hash64
from records.kinds import Kind
from search.engines import Entry
from search.engines.elastic_client import client, failures_reported
from search.engines.elastic_documents import document
from search.engines.elastic_search import Remote
from search.fields import birth, signature


def open_index(kind: Kind) -> Remote:
    return Remote(_alias(kind))


def is_built(kind: Kind) -> bool:
    with failures_reported():
        return bool(client().indices.exists_alias(name=_alias(kind)))


class Writer:
    def __init__(self, kind: Kind, alias: str) -> None:
        self.alias, self.document = alias, document(kind, alias)()

    def put(self, entries: Sequence[Entry], replaced: Sequence[int]) -> None:
        gone = set(replaced) - {entry["group"] for entry in entries}
        # Without `require_alias`, writing to an index that someone has deleted would make a new, unmapped one.
        self.document.update(entries, require_alias=True, max_retries=2, max_chunk_bytes=10_000_000)
        self.document.update([{"group": group} for group in gone], action="delete", ignore_status=404)

    def commit(self) -> None:
        _refresh(self.alias)


@contextmanager
def updating(kind: Kind) -> Iterator[Writer]:
    with failures_reported():
        yield Writer(kind, _alias(kind))


@contextmanager
def rebuilding(kind: Kind) -> Iterator[Writer]:
    alias = _alias(kind)
    name, filling = f"{alias}-{uuid.uuid4().hex[:12]}", f"{alias}-filling"
    with failures_reported():
        indices = client().options(request_timeout=120).indices
        for other, aliases in _indexes(kind).items():
            if alias not in aliases:
                indices.delete(index=other)
        indices.create(index=name, aliases={filling: {}}, **document(kind, filling)._index.to_dict())
        yield Writer(kind, filling)
        _refresh(name)
        older = [{"remove_index": {"index": other}} for other in _indexes(kind) if other != name]
        swap = [{"add": {"index": name, "alias": alias}}, {"remove": {"index": name, "alias": filling}}]
        indices.update_aliases(actions=[*older, *swap])


def _refresh(index: str) -> None:
    client().options(request_timeout=120).indices.refresh(index=index)


def _stem(kind: Kind) -> str:
    """With a mark of the database, or two installations on one server would keep deleting each other's indexes."""
    return f"{settings.SEARCH_PREFIX}-{kind.plural}-{hash64(birth()) & 0xFFFFFFFF:08x}"


def _alias(kind: Kind) -> str:
    return f"{_stem(kind)}-{signature(kind)}"


def _indexes(kind: Kind) -> dict[str, list[str]]:
    """Ours, with their aliases. The name must fit exactly, since these get deleted."""
    found = client().indices.get_alias(index=f"{_stem(kind)}-*").body
    ours = re.compile(re.escape(_stem(kind)) + "-[0-9a-f]{8}-[0-9a-f]{12}")
    return {name: list(details["aliases"]) for name, details in found.items() if ours.fullmatch(name)}
