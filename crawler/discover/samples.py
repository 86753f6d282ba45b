"""Fetches the few pages on which a recipe is worked out and tried."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from crawler.extract.document import Document, parse
from crawler.extract.listing import read_listing
from crawler.extract.paging import first_pages, request_for
from crawler.extract.rows import Row
from crawler.extract.selectors import SelectorError
from crawler.faults import BLOCKED, Fault, Reason
from crawler.fetch.browser import Browser
from crawler.fetch.client import Client
from crawler.fetch.messages import Reply, Request
from crawler.fetch.session import Session
from crawler.proxies import rotation_for
from crawler.recipe.schema import Recipe

Fetch = Callable[[Request], Reply]
RECORD_PAGES = 3
MAX_HOSTS = 10
_TRACKER = re.compile(r"analytics|tagmanager|doubleclick|hm\.baidu|cnzz|umeng|facebook|hotjar|sentry|clarity")


@dataclass
class Sample:
    """A list's first page, and some of the records' own pages by their links."""

    first: Reply
    pages: dict[str, Reply] = field(default_factory=dict)
    # Why each of the others could not be fetched.
    faults: dict[str, Fault] = field(default_factory=dict)


class _Scout(Client):
    """Adds to the recipe's hosts those that the site's redirects and scripts turn out to need."""

    def fetch(self, request: Request) -> Reply:
        while True:
            try:
                return super().fetch(request)
            except Fault as fault:
                hosts, host = self.recipe.hosts, fault.detail
                is_host = fault.reason == Reason.OFF_SITE and re.fullmatch(r"[\w.-]+(?::\d+)?", host)
                if not is_host or host in hosts or len(hosts) >= MAX_HOSTS or _TRACKER.search(host):
                    raise
                hosts.append(host)


@contextmanager
def fetching(recipe: Recipe, delay: float | None = None, *, scouts: bool = False) -> Iterator[Fetch]:
    """Fetches as a crawl with this recipe would."""
    with (_Scout if scouts else Client)(recipe, rotation_for(recipe)) as client, closing(Browser(client)) as browser:
        client.delay = recipe.delay if delay is None else delay
        if recipe.login:
            Session(client, recipe.login).ensure()

        def fetch(request: Request) -> Reply:
            request = recipe.plugin.request(request) if recipe.plugin else request
            reply = browser.read(request) if recipe.render else client.fetch(request)
            return replace(reply, headers={"Content-Type": reply.content_type})

        yield fetch


@contextmanager
def as_faults() -> Iterator[None]:
    try:
        yield
    except SelectorError as error:
        raise Fault(Reason.SELECTOR, str(error)) from None
    except TimeoutError as error:
        raise Fault(Reason.SLOW, str(error)) from None


def document_of(reply: Reply, encoding: Any = "") -> Document:
    return parse(reply.url, reply.body, reply.content_type, reply.encoding or encoding)


def take_sample(recipe: Recipe, fetch: Fetch, pages: int = RECORD_PAGES) -> Sample:
    sample = Sample(fetch(request_for(recipe, first_pages(recipe)[0])))
    add_pages(sample, recipe, fetch, pages)
    return sample


@as_faults()
def add_pages(sample: Sample, recipe: Recipe, fetch: Fetch, pages: int = RECORD_PAGES) -> None:
    if not (pages and recipe.fetches_details):
        return
    listing = read_listing(recipe, document_of(sample.first, recipe.encoding), first_pages(recipe)[0])
    if not listing.rows and listing.branches:  # A sitemap's index
        sample.first = fetch(request_for(recipe, listing.branches[0]))
        listing = read_listing(recipe, document_of(sample.first, recipe.encoding), listing.branches[0])
    for link in _chosen(listing.rows, pages):
        if link in sample.pages:
            continue
        try:
            sample.pages[link] = fetch(Request(link))
        except Fault as fault:
            sample.faults[link] = fault
            if fault.reason in BLOCKED - {Reason.ROBOTS} and len(sample.faults) > 1:
                return


def _chosen(rows: list[Row], count: int) -> list[str]:
    """From among the rows that a preview shows first, but not only the top ones, which may be pinned notices."""
    links = list(dict.fromkeys(row.link for row in rows if row.link and row.wanted))[:9]
    return links[:: max(1, len(links) // count)][:count]
