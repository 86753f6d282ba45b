"""The text that a reader sees."""

import html
import re
from collections.abc import Callable

from lxml import etree

from crawler.extract.document import Element, parse_html

BLOCKS = frozenset([
    "address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "legend",
    "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "textarea", "tfoot", "thead", "tr",
    "ul",
])  # fmt: skip
UNSEEN = frozenset(["head", "iframe", "noscript", "script", "select", "style", "svg", "template"])
_PREFORMATTED = ("pre", "textarea")
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f\xa0]{2,}|[\t\r\n\f\xa0]")
_TAG = r"/?(?:p|br|div|span|[uo]l|li|strong|em|[abiu]|h[1-6]|table|font|section|img)(?:\s|/?{end})"
_MARKUP = re.compile("<" + _TAG.format(end=">"), re.IGNORECASE)
_ESCAPED_MARKUP = re.compile("&(?:amp;)*lt;" + _TAG.format(end="&(?:amp;)*gt;"), re.IGNORECASE)
# No parsed text can hold it.
_BREAK = "\0"


def is_hidden(node: Element) -> bool:
    return node.tag in UNSEEN or node.get("hidden") is not None or bool(_HIDING.search(node.get("style", "")))


def visible_text(element: Element, is_left_out: Callable[[Element], bool] = is_hidden) -> str:
    """Trimmed, with one line for each paragraph or <br>. The element itself counts as shown."""
    if not len(element) and element.tag not in _PREFORMATTED:
        return _SPACES.sub(" ", element.text or "").strip()
    pieces: list[str] = []
    preformatted = 0
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        tag, starts = node.tag, event == "start"
        if tag in BLOCKS:
            pieces.append(_BREAK)
            preformatted += (tag in _PREFORMATTED) * (1 if starts else -1)
        elif tag in ("td", "th"):
            pieces.append(" ")
        if not starts:
            text = None if node is element else node.tail
        elif node is not element and is_left_out(node):
            walk.skip_subtree()
            continue
        else:
            text = node.text
        if text:
            pieces.append(text.replace("\n", _BREAK) if preformatted else text)
    lines = _SPACES.sub(" ", "".join(pieces)).split(_BREAK)
    return "\n".join(filter(None, map(str.strip, lines)))


def plain_text(value: str) -> str:
    """A string from JSON or XML, which may be plain text, HTML, or HTML escaped once or twice."""
    while not _MARKUP.search(value) and _ESCAPED_MARKUP.search(value):
        value = html.unescape(value)
    if _MARKUP.search(value):
        return visible_text(parse_html(value))
    # Only complete entities: html.unescape would also turn the "&copy" of "?a=1&copy=2" into a sign.
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value).strip()
