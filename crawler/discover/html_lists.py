"""The [list] table for rows that a page shows as HTML."""

import re
from itertools import islice
from typing import Any

from crawler.discover.cells import columns_of, holders
from crawler.discover.columns import Column, Scope, assign, read_column, spread, target_of
from crawler.discover.naming import HEADINGS, attribute_of, selector_in_each, selector_of, selector_of_all
from crawler.discover.repeats import LINK_ATTRIBUTES, Repeat
from crawler.extract.document import Document, Element
from crawler.extract.text import visible_text
from records.kinds import Kind
from records.tables.layout import is_date

# An address in a handler such as window.open('/job/7').
_QUOTED_ADDRESS = r"""['"]((?:https?:|\.{0,2}/|[\w-]+[/?]|[\w-]+\.(?:s?html?|jsp|php|aspx?|do|action))[^'"\s]*)['"]"""
_CUT = re.compile(r"\s*(?:\.{2,}|…+)$")


def list_rules(document: Document, kind: Kind, repeat: Repeat) -> dict[str, Any]:
    anchor = selector_in_each(repeat.anchors, document, repeat.rows)
    scopes: list[Scope] = [(document, row) for row in spread(repeat.rows, 30)]
    link = _link(anchor, scopes)
    title = _title(document, kind, repeat, anchor, scopes)
    titles = read_column(title, scopes)
    samples = [(element, scope) for scope in spread(scopes, 4) for element in islice(holders(scope[1]), 40)]
    columns = columns_of(samples, scopes, _header(repeat.rows[0])) + _beside(repeat, scopes)
    columns = [column for column in columns if not _is_part_of(column, titles)]
    # Where a record has a page, the text in its row is only an excerpt.
    names = set(kind.fields) - {"url", "title"} - ({kind.text_field} if link else set())
    fields = {"title": title} | {name: column.rule for name, column in assign(kind, columns, names).items()}
    return {
        "item": selector_of_all(repeat.rows, document, anchor),
        **({"link": link} if link else {}),
        "fields": fields,
    }


def is_cut(title: str) -> bool:
    return bool(_CUT.search(title))


def _link(anchor: str, scopes: list[Scope]) -> Any:
    plain = [attribute_of(anchor, name) for name in LINK_ATTRIBUTES[:-1]]
    scripted = [{"select": attribute_of(anchor, name), "regex": _QUOTED_ADDRESS} for name in ("href", "onclick")]
    for rule in (*plain, *scripted):
        links = {scopes[0][0].link(href) for href in read_column(rule, scopes) if href} - {None, scopes[0][0].url}
        if len(links) > len(scopes) / 2:
            return rule
    return None


def _title(document: Document, kind: Kind, repeat: Repeat, anchor: str, scopes: list[Scope]) -> Any:
    texts = Column(anchor, read_column(anchor, scopes))
    tooltips = read_column(attribute_of(anchor, "title"), scopes)
    pairs = list(zip(texts.values, tooltips, strict=True))
    if any(text != tip for text, tip in pairs) and all(
        tip
        and "\n" not in tip
        and tip.startswith(_CUT.sub("", text)[:-1])
        and (is_cut(text) or len(tip) <= len(text) + 1)
        for text, tip in pairs
    ):
        return attribute_of(anchor, "title")
    middle = len(repeat.rows) // 2
    link, row = repeat.anchors[middle], repeat.rows[middle]
    if len(set(texts.values)) == 1:  # A button
        link = row
    inside = list(islice(holders(link), 30))
    is_card = texts.share(lambda text: "\n" in text) > 0.5 or link.tag != "a" or any(_is_apart(e, link) for e in inside)
    if not is_card or not inside:
        return anchor
    target = target_of(kind, "title")

    def merit(column: Column) -> float:
        is_marked = any(re.search("tit|name|subject", name, re.IGNORECASE) for name in column.classes)
        length = sum(map(len, column.values)) / len(column.values)
        return (
            len(set(column.filled)) / len(column.values)
            + column.share(target.fits or bool)
            + is_marked / 2
            + 2 * (column.rule in headings)
            + (min(length, 20) / 20 if length < 90 else -1)
            - 3 * column.share(lambda text: is_date(text) or "\n" in text or not re.search(r"[^\W\d]{2}", text))
            + 100 * column.bias
        )

    marked = [heading for heading in link.iter(*HEADINGS) if visible_text(heading)]
    headings = [selector_of(heading, document, row) for heading in marked]
    columns = columns_of([(element, (document, row)) for element in dict.fromkeys(marked + inside)], scopes)
    return max(columns, key=merit, default=texts).rule


def _is_apart(element: Element, link: Element) -> bool:
    """Whether it is a field of its own within the link, and no mere emphasis in the title."""
    is_marked = (
        element.get("class") and len(link) > 1 and not (link.text or "").strip() and not (element.tail or "").strip()
    )
    return element is not link and bool(is_date(visible_text(element).strip("[]()")) or is_marked)


def _is_part_of(column: Column, titles: list[str]) -> bool:
    pairs = [(value, title) for value, title in zip(column.values, titles, strict=True) if value and title]
    return sum(_CUT.sub("", value) in title or title in value for value, title in pairs) > 0.6 * len(pairs)


def _header(first: Element) -> Element | None:
    """The line that names the columns."""
    is_table = first.tag == "tr" or first.find(".//tr") is not None
    before = first.xpath("preceding::tr[th][1] | preceding::tr[1]" if is_table else "preceding-sibling::*[1]")
    return next((line for line in before if len(line) > 1 and all(len(visible_text(c)) < 20 for c in line)), None)


def _beside(repeat: Repeat, scopes: list[Scope]) -> list[Column]:
    """In a flat list, such as <dt> and <dd>, a row's date is its neighbour."""
    columns = []
    for axis, edge in (("following", repeat.rows[-1].getnext()), ("preceding", repeat.rows[0].getprevious())):
        if edge is not None and edge.tag != repeat.rows[0].tag:
            rule = f"./{axis}-sibling::*[1][not(.//a)]"
            columns += [Column(rule, values, bias=-0.3)] if all(values := read_column(rule, scopes)) else []
    return columns
