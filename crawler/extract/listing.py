"""Reads a list page: its rows, and the pages that follow it."""

import unicodedata
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from crawler.extract.document import Document, Element
from crawler.extract.feeds import read_feed
from crawler.extract.fields import Pattern, read_fields, text_of
from crawler.extract.paging import Cursor, uses
from crawler.extract.rows import Row
from crawler.extract.scripts import data_after

if TYPE_CHECKING:
    from crawler.recipe.schema import Recipe


@dataclass
class Listing:
    rows: list[Row] = field(default_factory=list)
    # The next page of this list.
    following: Cursor | None = None
    # Further lists, in no order: links that match `follow.list`, or the parts of a sitemap index.
    branches: list[Cursor] = field(default_factory=list)


def read_listing(recipe: Recipe, document: Document, cursor: Cursor) -> Listing:
    data = holder_of_rows(recipe, document)
    if data is None:
        return Listing()
    if recipe.listing.item:
        listing = Listing(
            [_read_row(recipe, data, item) for item in recipe.listing.item.find(data) if item is not None]
        )
    else:
        listing = _read_links(recipe, document, cursor)
    listing.following = _following(recipe, document, data, cursor, len(listing.rows))
    if recipe.plugin:
        listing.rows = recipe.plugin.rows(listing.rows, document)
    return listing


def holder_of_rows(recipe: Recipe, document: Document) -> Document | None:
    """The page itself, or the data in its inline script. None if that script is missing."""
    return data_after(document, recipe.listing.script) if recipe.listing.script else document


def _read_row(recipe: Recipe, document: Document, item: Any) -> Row:
    rules = recipe.listing
    if document.format != "json" and not isinstance(item, Element):
        return Row(document.link(str(item)))  # The item selector picked the links themselves.
    fields = read_fields(rules.fields, document, item, recipe.kind.many)
    link = rules.link.link(document, item) if rules.link else str(fields.get("url", "")) or None
    wanted = not (rules.require or rules.exclude) or _is_wanted(recipe, text_of(item, document))
    return Row(link, fields, read_fields(rules.extra, document, item), wanted=wanted)


def _read_links(recipe: Recipe, document: Document, cursor: Cursor) -> Listing:
    """With no item selector, the page is a feed, a sitemap, or a page whose links are matched against patterns."""
    if feed := read_feed(document, recipe.kind.text_field):
        rows, lists = feed
        for row in rows:
            if row.fields:
                row.wanted = _is_wanted(recipe, " ".join(map(str, (row.fields | row.fallback).values())))
        rows = [row for row in rows if not recipe.follow_detail or _matches(recipe.follow_detail, row.link or "")]
        lists = [url for url in lists if not recipe.follow_list or _matches(recipe.follow_list, url)]
    else:
        texts: dict[str, str] = {}
        for anchor in document.root.iter("a", "area") if document.format == "html" else ():
            if url := document.link(anchor.get("href", "")):
                texts[url] = f"{texts.get(url, '')} {''.join(anchor.itertext())}"
        details = {url: text for url, text in texts.items() if _matches(recipe.follow_detail, url)}
        rows = [Row(url, wanted=_is_wanted(recipe, text)) for url, text in details.items()]
        lists = [url for url in texts if url not in details and _matches(recipe.follow_list, url)]
    return Listing(rows, branches=[cursor.following(url) for url in lists])


def _following(recipe: Recipe, document: Document, data: Document, cursor: Cursor, rows: int) -> Cursor | None:
    rules = recipe.listing
    if rules.next:
        url = rules.next.link(document)
        return cursor.following(url) if url else None
    if rules.token:
        token = next(rules.token.values(data), "")
        return cursor.following(rows=rows, token=token) if token not in ("", cursor.token) else None
    is_counted = uses(recipe, cursor.start, "page") or uses(recipe, cursor.start, "offset")
    # Whether a button can be clicked is for the browser to find out: if not, the same rows come back.
    return cursor.following(rows=rows) if rules.click or is_counted else None


def _matches(patterns: list[Pattern], url: str) -> bool:
    return any(pattern.search(url) is not None for pattern in patterns)


def _is_wanted(recipe: Recipe, text: str) -> bool:
    def holds_any(words: list[str]) -> bool:
        return any(_fold(word) in folded for word in words)

    folded, rules = _fold(text), recipe.listing
    return (not rules.require or holds_any(rules.require)) and not holds_any(rules.exclude)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
