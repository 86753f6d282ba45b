"""A reply, decoded and parsed as what its content shows it to be."""

import contextlib
import json
import re
import threading
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal
from urllib.parse import quote, urljoin

import pyjson5
from lxml import etree
from w3lib.encoding import html_to_unicode

from records.addresses import clean_url
from records.errors import UserError

Element = etree._Element
# The most that the sitemap protocol allows a file to hold.
MAX_UNPACKED = 50 * 2**20
MAX_JSON_DEPTH = 200
# An element costs up to a kilobyte to read, however short its text. A full sitemap has some 250,000.
MAX_HTML_ELEMENTS = 250_000
MAX_DATA_ELEMENTS = 1_000_000
_JSON = re.compile(r"\s*(?:[\w$.]+\(\s*(?P<wrapped>[\[{].*[\]}])\s*\);?\s*$|[\[{])", re.DOTALL)
_SURROGATES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_XML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*(?:<[?!][^>]*>\s*)*+<(?!html)|<(?:rss|feed|urlset|sitemapindex|rdf:RDF)\b)", re.IGNORECASE
)


class TooManyElements(UserError):
    pass


@dataclass
class Document:
    url: str
    text: str
    encoding: str
    format: Literal["html", "xml", "json"]
    # The root element, or the JSON value.
    root: Any
    # By selector, what it found in the whole document.
    matches: dict[str, list[Any]] = field(default_factory=dict, init=False, repr=False)

    def link(self, href: str) -> str | None:
        """The address that a browser would open for this link."""
        if not href.isascii() and self.format == "html" and not self.encoding.startswith("utf"):
            path, mark, query = href.partition("?")
            href = path + mark + quote(query, safe="%/&=+#:;,?@!", encoding=self.encoding, errors="xmlcharrefreplace")
        return clean_url(href, self._base)

    @cached_property
    def _base(self) -> str:
        base = self.root.find("head/base[@href]") if self.format == "html" else None
        return (
            self.url
            if base is None or not clean_url(base.get("href"), self.url)
            else urljoin(self.url, base.get("href"))
        )

    @cached_property
    def by_class(self) -> dict[str, list[Element]]:
        """Elements by the whole text of their class attribute."""
        index: dict[str, list[Element]] = {}
        for element in self.root.iter(etree.Element):
            if names := element.get(b"class"):
                index.setdefault(names, []).append(element)
        return index


def parse(url: str, body: bytes, content_type: str = "", encoding: str = "") -> Document:
    """`encoding` overrules what the reply declares. Raises TooManyElements."""
    if body.startswith(b"\x1f\x8b"):  # sitemap.xml.gz
        with contextlib.suppress(zlib.error):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_UNPACKED)
    encoding, text = html_to_unicode(f"text/html; charset={encoding}" if encoding else content_type, body, url=url)
    if match := _JSON.match(text):
        _check_elements(text, "{[<", MAX_DATA_ELEMENTS)
        try:
            data = _parse_json(without_half_emoji(match["wrapped"] or text))
        except ValueError, RecursionError, pyjson5.Json5DecoderException:
            pass
        else:
            return Document(url, text, encoding, "json", data)
    if _XML.match(text) and (root := _parse_xml(_check_elements(text, "<", MAX_DATA_ELEMENTS))) is not None:
        return Document(url, text, encoding, "xml", root)
    return Document(url, text, encoding, "html", parse_html(_check_elements(text, "<", MAX_HTML_ELEMENTS)))


def _check_elements(text: str, openers: str, most: int) -> str:
    if len(text) > most and sum(map(text.count, openers)) - text.count("</") > most:
        raise TooManyElements(f"The page has over {most:,} elements.")
    return text


def without_half_emoji(source: str) -> str:
    """An API that cuts a text short may leave a lone surrogate in its JSON, which would spoil the whole reply."""
    return _SURROGATES.sub(lambda found: found[1] or "", source) if "\\ud" in source or "\\uD" in source else source


def _parse_json(text: str) -> Any:
    try:
        return pyjson5.decode(text, maxdepth=MAX_JSON_DEPTH)
    except pyjson5.Json5DecoderException:
        # One text with a bare line break in it must not cost every row of the reply.
        return pyjson5.decode(json.dumps(json.loads(text, strict=False)), maxdepth=MAX_JSON_DEPTH)


class _Parsers(threading.local):
    def __init__(self) -> None:
        # Without huge_tree, libxml2 drops whatever lies more than 256 unclosed tags deep.
        self.html = etree.HTMLParser(encoding="utf-8", remove_comments=True, collect_ids=False, huge_tree=True)


_parsers = _Parsers()


def parse_html(text: str) -> Element:
    root = etree.fromstring(text.encode(errors="replace"), _parsers.html)
    if root is None:
        return etree.Element("html")
    # What follows a stray </html> becomes a second root, where most selectors would not look.
    for stray in list(root.itersiblings(etree.Element)):
        stray.tag = "div"
        (root[-1] if len(root) and root[-1].tag == "body" else root).append(stray)
    return root


def _parse_xml(text: str) -> Element | None:
    """Without namespaces, so that selectors can use bare names."""
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, remove_comments=True)
    root = etree.fromstring(text.lstrip().encode(errors="replace"), parser)
    if root is not None:
        for element in root.iter(etree.Element):
            element.tag = str(element.tag).rpartition("}")[2].rpartition(":")[2]
    return root
