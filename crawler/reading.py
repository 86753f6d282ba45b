"""From a fetched page to drafts of records. Crawls, saved pages and the archive all come this way."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from crawler.extract.blocks import wall_on
from crawler.extract.detail import combine, read_detail
from crawler.extract.document import Document, TooManyElements, parse
from crawler.extract.fields import Fields
from crawler.extract.listing import Listing, read_listing
from crawler.extract.paging import Cursor
from crawler.extract.rows import Row
from crawler.extract.selectors import SelectorError
from crawler.faults import Fault, Reason
from crawler.fetch.messages import Reply
from crawler.frontier.lists import Entry
from crawler.recipe.schema import Recipe
from records.dates import read_date
from records.drafts import Draft, make_draft
from records.errors import Rejected
from records.hashing import hash64

# A page with this much text in its place, or with two fields beside the title, is taken to be the record.
ENOUGH_TEXT = 200


@dataclass
class ListPage:
    listing: Listing
    entries: list[Entry]
    # Why each of the other rows is of no use.
    unusable: list[Reason]


def read_list_page(recipe: Recipe, reply: Reply, cursor: Cursor, as_of: datetime) -> ListPage:
    """Raises Fault."""
    document = _parse(recipe, reply)
    try:
        page = ListPage(read_listing(recipe, document, cursor), [], [])
    except SelectorError:
        # A site whose lists are HTML may well refuse in JSON.
        _check_for_wall(document, reply)
        raise
    for row in page.listing.rows:
        if not row.wanted or (row.link and recipe.fetches_details):
            page.entries.append(Entry(hash64(row.link or repr(row.fields)), row))
            continue
        try:
            draft = draft_of(recipe, _amend(recipe, row, document), as_of)
            page.entries.append(Entry(draft.key, row, draft))
        except Fault:
            page.unusable.append(Reason.NO_LINK if recipe.fetches_details else Reason.NO_TITLE)
    if not page.entries and not page.listing.branches:
        _check_for_wall(document, reply)
    return page


def read_record_page(recipe: Recipe, reply: Reply, listed: Row, *, again: bool = False) -> Row:
    """Raises Fault. `again` says that a record was read from this page before.

    A page's tree fills the processor's caches, so `draft_of` takes half the time if it waits for the end of a batch.
    """
    document = _parse(recipe, reply)
    page = read_detail(recipe, document)
    found = {name: value for name, value in (page.fallback | page.fields).items() if name not in ("title", "url")}
    if len(found) < 2 and len(str(found.get(recipe.kind.text_field, ""))) < ENOUGH_TEXT:
        _check_for_wall(document, reply)
    # "This job has been taken down" must not become the job's title.
    if again and not page.fields.keys() - {"title"} and len(recipe.detail_fields.keys() - {"title"}) >= 2:
        raise Fault(Reason.NO_FIELDS)
    return _amend(recipe, combine(listed, page), document)


def _amend(recipe: Recipe, row: Row, document: Document) -> Row:
    return Row(None, recipe.plugin.fields(_all_fields(row), document), row.extra) if recipe.plugin else row


def _all_fields(row: Row) -> Fields:
    return row.fallback | {"url": row.link or ""} | row.fields


def draft_of(recipe: Recipe, row: Row, as_of: datetime) -> Draft:
    """Raises Fault."""
    extra = {name: str(value) for name, value in row.extra.items()}
    try:
        draft = make_draft(recipe.kind, _all_fields(row), source=recipe.name, as_of=as_of, extra=extra)
    except Rejected:
        rule = recipe.detail_fields.get("title") or recipe.listing.fields.get("title")
        raise Fault(Reason.NO_TITLE, ", ".join(each.source for each in rule.selectors) if rule else "") from None
    if not draft.values["url"] and (ageing := _ageing_fields(draft, as_of)):
        lasting = {name: value for name, value in draft.raw.items() if name not in ageing}
        draft.values["key"] = hash64(repr([lasting, draft.values["extra"]]))
    return draft


def _ageing_fields(draft: Draft, as_of: datetime) -> set[str]:
    """A row with no address is known by its content, in which `3小时前` and a count of views change at each crawl."""
    tomorrow = read_date(str(draft.raw.get("published_at", "")), as_of + timedelta(days=1))
    return draft.raw.keys() & ({"heat"} if tomorrow == draft.values["published_at"] else {"heat", "published_at"})


def _parse(recipe: Recipe, reply: Reply) -> Document:
    try:
        return parse(reply.url, reply.body, reply.content_type, reply.encoding or recipe.encoding)
    except TooManyElements:
        raise Fault(Reason.TOO_LARGE) from None


def _check_for_wall(document: Document, reply: Reply) -> None:
    if wall := wall_on(document, redirected=reply.redirected):
        raise Fault(Reason(wall))
