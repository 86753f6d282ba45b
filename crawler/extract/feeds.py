"""Feeds and sitemaps."""

from crawler.extract.document import Document
from crawler.extract.rows import Row


def read_feed(document: Document, text_field: str) -> tuple[list[Row], list[str]] | None:
    """The entries, and the addresses of further feeds or sitemaps. None if the document is neither."""
    if document.format != "xml" or document.root.tag not in ("urlset", "sitemapindex"):
        return None
    links = [url for loc in document.root.iterfind("*/loc") if (url := document.link(loc.text or ""))]
    return ([Row(url) for url in links], []) if document.root.tag == "urlset" else ([], links)
