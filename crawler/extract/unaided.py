"""What a page says of itself, with no selector."""

from collections.abc import Set

from crawler.extract.article import read_article
from crawler.extract.document import Document
from crawler.extract.fields import Fields
from crawler.extract.markup import POSTING_FIELDS, read_posting, things

ARTICLE_TEXT = "body"


def read_unaided(document: Document, text_field: str, wanted: Set[str]) -> Fields:
    """Those of the `wanted` fields that the page's markup gives or, failing that, its headline, dateline and text."""
    found: Fields = {}
    if not wanted.isdisjoint(POSTING_FIELDS) and (postings := things(document, "JobPosting")):
        found = read_posting(_own(postings, document))
        if "description" in found:
            found[text_field] = found["description"]
    # A date on a job's page may be any date: it is taken only along with the headline or text that it stands by.
    by_look = {"title", text_field, "published_at"} if text_field == ARTICLE_TEXT else {"title", text_field}
    if document.format == "html" and (by_look & wanted) - found.keys() and (article := read_article(document)):
        found = {"title": article.title, "published_at": article.date, text_field: article.text} | found
    return {name: value for name, value in found.items() if name in wanted and value}


def _own(postings: list[dict[str, object]], document: Document) -> dict[str, object]:
    """Similar jobs may be marked up too, but with no text or with another address."""
    return max(postings, key=lambda posting: (posting.get("url") == document.url, "description" in posting))
