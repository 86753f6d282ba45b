"""Keeps each record's page, compressed, so that it can be read again with no fetch."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import zstandard

from crawler.fetch.messages import Reply
from crawler.models import Copy, Page, Site
from records import bulk
from records.models import Counter

_local = threading.local()


@dataclass
class Kept:
    # For messages: its address, or its file.
    name: str
    reply: Reply
    fetched_at: datetime
    is_detail: bool
    # The address under which its list showed it, and what the list said.
    listed_url: str
    listed: dict[str, Any]


def pack(body: bytes) -> bytes:
    if not hasattr(_local, "packer"):
        _local.packer = zstandard.ZstdCompressor(level=1)
    return _local.packer.compress(body)


def keep(
    site_id: int, pages: Sequence[tuple[Reply | None, bytes | None, datetime]], *, is_detail: bool
) -> list[int | None]:
    """Store each reply that comes with its packed body, and give the id of each copy."""
    count = sum(packed is not None for _, packed, _ in pages)
    fresh = iter(Counter.take("page", count) if count else ())
    ids = [next(fresh) if packed is not None else None for _, packed, _ in pages]
    rows = [
        {
            "id": id_, "site_id": site_id, "url": reply.url, "content_type": reply.content_type.replace("\0", ""),
            "encoding": reply.encoding, "is_detail": is_detail, "fetched_at": fetched_at, "body": packed,
        }
        for id_, (reply, packed, fetched_at) in zip(ids, pages, strict=True)
        if id_ and reply
    ]  # fmt: skip
    bulk.insert(Copy, rows)
    return ids


def copy_of(kind: str, record: int) -> Copy | None:
    pages = Page.objects.filter(site__in=Site.objects.filter(kind=kind), record=record)
    return Copy.objects.filter(id__in=pages.values("copy")).last()


def reply_of(copy: Copy) -> Reply:
    body = zstandard.decompress(bytes(copy.body))
    return Reply(copy.url, 200, {"Content-Type": copy.content_type}, body, encoding=copy.encoding)


def kept_pages(site: Site) -> Iterator[Kept]:
    """The copies that the site's records were last read from, oldest first."""
    using = Page.objects.filter(site=site).exclude(copy=None)
    page_of: dict[Any, int] = dict(using.values_list("copy", "id"))
    for ids in bulk.chunks(sorted(page_of), 100):
        listed = Page.objects.in_bulk([page_of[id_] for id_ in ids])
        for copy in Copy.objects.filter(id__in=ids).order_by("id"):
            if page := listed.get(page_of[copy.id]):
                yield Kept(copy.url, reply_of(copy), copy.fetched_at, copy.is_detail, page.url, page.data)
