"""Feeds (RSS, Atom, RDF, JSON Feed) and sitemaps."""

from typing import Any

from lxml import etree

from crawler.extract.document import Document, Element, parse_html
from crawler.extract.fields import Fields, text_of
from crawler.extract.markup import read_posting, said
from crawler.extract.rows import Row
from crawler.extract.text import visible_text

# The elements that may hold each field, best first. Job boards add their own to RSS.
_ELEMENTS = {
    "title": ("title",),
    "published_at": ("pubDate", "published", "date", "issued", "updated"),
    "company": ("company", "company_name", "companyName"),
    "location": ("location", "job_location", "city", "region"),
    "salary": ("salary",),
    "expires_at": ("expires_at", "expiration_date"),
}


def is_sitemap(document: Document) -> bool:
    return document.format == "xml" and document.root.tag in ("urlset", "sitemapindex")


def read_feed(document: Document, text_field: str) -> tuple[list[Row], list[str]] | None:
    """The entries, and the addresses of further feeds or sitemaps. None if the document is neither."""
    root = document.root
    if document.format == "json" and "jsonfeed.org" in said(root, "version"):
        items = root.get("items") if isinstance(root.get("items"), list) else []
        rows = [_json_entry(item, document, text_field) for item in items if isinstance(item, dict)]
        return rows, _links(document, [said(root, "next_url")])
    if is_sitemap(document):
        links = _links(document, [loc.text for loc in root.iterfind("*/loc")])
        return ([Row(url) for url in links], []) if root.tag == "urlset" else ([], links)
    if document.format == "xml" and root.tag in ("rss", "feed", "RDF"):
        rows = [_xml_entry(entry, document, text_field) for entry in root.xpath("item | entry | channel/item")]
        return rows, _links(document, root.xpath("(. | channel)/link[@rel='next']/@href"))
    return None


def _links(document: Document, written: list[Any]) -> list[str]:
    return [url for href in written if href and href.strip() and (url := document.link(str(href)))]


def _xml_entry(entry: Element, document: Document, text_field: str) -> Row:
    def first(*names: str) -> str:
        texts = (_content(child, document) for name in names for child in entry.iterchildren(name))
        return next(filter(None, texts), "")

    alternates = [link for link in entry.iterchildren("link") if link.get("rel", "alternate") == "alternate"]
    permanent = entry.xpath("(guid[not(@isPermaLink='false')] | id)/text()[starts-with(normalize-space(), 'http')]")
    links = _links(document, [*(link.get("href") or link.text for link in alternates), *permanent])
    fields: Fields = {name: first(*elements) for name, elements in _ELEMENTS.items()}
    fields[text_field] = first("encoded", "content")
    fields["tags"] = [tag for tag in (c.get("term") or _content(c, document) for c in entry.iter("category")) if tag]
    return _row(next(iter(links), None), fields, text_field, first("description", "summary"))


def _content(element: Element, document: Document) -> str:
    if len(element):  # Atom's XHTML, or markup that was never escaped
        inner = "".join(etree.tostring(child, encoding="unicode", method="html") for child in element)
        return visible_text(parse_html(f"<div>{element.text or ''}{inner}</div>"))
    return (element.text or "").strip() if element.get("type") == "text" else text_of(element, document)


def _json_entry(item: dict[str, Any], document: Document, text_field: str) -> Row:
    identifier = said(item, "id")
    links = _links(document, [said(item, "url", "external_url"), identifier.startswith("http") and identifier])
    fields: Fields = {
        "title": said(item, "title"),
        "published_at": said(item, "date_published", "date_modified"),
        "tags": text_of(item.get("tags"), document).splitlines(),
        text_field: said(item, "content_html", "content_text"),
    }
    if isinstance(posting := item.get("_jobposting"), dict):
        fields |= read_posting(posting)
    return _row(next(iter(links), None), fields, text_field, said(item, "summary"))


def _row(link: str | None, fields: Fields, text_field: str, summary: str) -> Row:
    """A summary may be the whole text or only its start, so the entry's own page is preferred to it."""
    fallback: Fields = {text_field: summary} if summary else {}
    if not fields["title"] and (text := str(fields[text_field]) or summary):
        fallback["title"] = text.partition("\n")[0][:100]
    return Row(link, {name: value for name, value in fields.items() if value}, fallback=fallback)
