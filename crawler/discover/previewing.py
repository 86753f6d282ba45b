"""What a recipe reads from a sample: the records that a crawl would store, and what each selector matches."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.utils import timezone

from crawler.discover.columns import Scope
from crawler.discover.samples import Sample, as_faults, document_of
from crawler.extract.fields import Rule
from crawler.extract.listing import holder_of_rows
from crawler.extract.paging import first_pages
from crawler.faults import Fault, Reason
from crawler.frontier.lists import Entry
from crawler.reading import draft_of, read_list_page, read_record_page
from crawler.recipe.compiling import compile_recipe
from crawler.recipe.schema import Recipe
from records.drafts import Draft
from records.rows import Row, row_fields, row_of


@dataclass
class Count:
    """What one selector finds."""

    elements: int
    # In how many of how many rows or pages it gives a value.
    filled: int
    of: int
    example: str = ""


@dataclass
class Shown:
    # As it would be exported, and as the site wrote it.
    record: Row
    written: dict[str, Any]
    # False if the crawl would add what its own page says.
    is_whole: bool


@dataclass
class Preview:
    records: list[Shown] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    has_next: bool = False


def try_out(data: dict[str, Any], sample: Sample) -> tuple[Preview, dict[str, Count]]:
    """Raises UserError."""
    recipe = compile_recipe(data)
    with as_faults():
        return preview(recipe, sample), _count_matches(recipe, sample)


def preview(recipe: Recipe, sample: Sample) -> Preview:
    """A record whose own page is not in the sample shows what the list says of it. Raises Fault."""
    now = timezone.localtime()
    with as_faults():
        page = read_list_page(recipe, sample.first, first_pages(recipe)[0], now)
        shown = Preview(has_next=bool(page.listing.following or page.listing.branches))
        for entry in (entry for entry in page.entries if entry.row.wanted):
            draft = entry.draft or _draft(recipe, entry, sample, now, shown.problems)
            is_whole = bool(entry.draft) or entry.row.link in sample.pages
            shown.records.append(Shown(_record(recipe, draft, entry.row.link), draft.raw if draft else {}, is_whole))
    shown.problems += [f"{reason.label} × {page.unusable.count(reason)}" for reason in dict.fromkeys(page.unusable)]
    if not page.listing.rows and not page.listing.branches:
        item = recipe.listing.item
        shown.problems.append(str(Fault(Reason.NO_ROWS, item.source) if item else Fault(Reason.NO_LIST)))
    return shown


def _draft(recipe: Recipe, entry: Entry, sample: Sample, now: datetime, problems: list[str]) -> Draft | None:
    link = entry.row.link or ""
    try:
        if link in sample.faults:
            raise sample.faults[link]
        if link in sample.pages:
            return draft_of(recipe, read_record_page(recipe, sample.pages[link], entry.row), now)
    except Fault as fault:
        problems.append(f"{link}: {fault}")
    try:
        return draft_of(recipe, entry.row, now)
    except Fault:
        return None


def _record(recipe: Recipe, draft: Draft | None, link: str | None) -> Row:
    kind = recipe.kind
    if draft is None:
        return dict.fromkeys(row_fields(kind)) | {"url": link, "source": recipe.name}
    return row_of(kind.model(**draft.values))


def scopes_of(recipe: Recipe, sample: Sample) -> tuple[list[Scope], list[Scope]]:
    """The list's rows, and the records' pages."""
    data, item = holder_of_rows(recipe, document_of(sample.first, recipe.encoding)), recipe.listing.item
    rows = [(data, row) for row in item.find(data) if not isinstance(row, str | None)] if data and item else []
    pages = (document_of(reply, recipe.encoding) for reply in sample.pages.values())
    return rows, [(page, page.root) for page in pages]


def _count_matches(recipe: Recipe, sample: Sample) -> dict[str, Count]:
    """By each selector's key, such as `list.fields.title`."""
    rules, (rows, pages) = recipe.listing, scopes_of(recipe, sample)
    first = document_of(sample.first, recipe.encoding)
    counts = {"list.item": Count(len(rows), len(rows), len(rows))} if rules.item else {}
    counts |= _count("list", {"link": rules.link}, rows)
    counts |= _count("list", {"next": rules.next}, [(first, first.root)])
    counts |= _count("list.fields", rules.fields, rows)
    counts |= _count("list.extra", rules.extra, rows)
    counts |= _count("detail.fields", recipe.detail_fields, pages)
    return counts | dict(_count("detail.extra", recipe.detail_extra, pages))


def _count(table: str, rules: Mapping[str, Rule | None], scopes: list[Scope]) -> Iterator[tuple[str, Count]]:
    for name, rule in rules.items():
        if rule:
            elements = sum(len(selector.find(*scope)) for selector in rule.selectors for scope in scopes)
            is_link = name in ("link", "next", "url")
            found = [rule.link(*scope) if is_link else next(rule.values(*scope), None) for scope in scopes]
            values = [value for value in found if value]
            yield f"{table}.{name}", Count(elements, len(values), len(scopes), values[0][:200] if values else "")
