"""The columns that the elements of HTML rows or pages offer."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lxml import etree

from crawler.discover.columns import Column, Scope, read_column
from crawler.discover.naming import attribute_of, own_text_of, selector_of, tag_of
from crawler.extract.article import DATE
from crawler.extract.document import Document, Element
from crawler.extract.text import UNSEEN, visible_text

_LABEL = r"[\u4e00-\u9fff]{2,8}|[A-Z][A-Za-z]+(?: [A-Za-z]+){0,2}"
LABELLED = re.compile(rf"(?<![\w])({_LABEL})\s*[:：]\s*(?=\S)")
_BARE_LABEL = re.compile(rf"({_LABEL})\s*[:：]?")
_SEPARATORS = {"|": r"\|", "｜": "｜", "·": "·", "•": "•", " / ": "/", "\n": r"\n"}
_NUMERIC_DATE = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?(?: ?\d\d?:\d\d(?::\d\d)?)?"
_SHORT = 200


def holders(scope: Element) -> Iterator[Element]:
    """The elements with text of their own, in page order."""
    walk = etree.iterwalk(scope, events=("start",))
    for _, element in walk:
        if element.tag in UNSEEN or not isinstance(element.tag, str):
            walk.skip_subtree()
        elif own_text(element):
            yield element


def own_text(element: Element) -> str:
    return " ".join(filter(None, ((text or "").strip() for text in (element.text, *(c.tail for c in element)))))


def after_label(label: str) -> str:
    """A pattern for what follows this label, up to the next label or the end of the line."""
    return rf"(?m){re.escape(label)}\s*[:：]\s*(.+?)(?=\s+\S{{2,8}}：|\s*[|｜]|$)"


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each part of a text such as `北京 | 3-5年 | 本科`, and the pattern that takes that part."""
    for written, mark in _SEPARATORS.items():
        if written in text and len(parts := text.split(written.strip(" "))) <= 8:
            for number, part in enumerate(parts):
                skipped = f"(?:[^{mark}]*{mark}){{{number}}}" if number else ""
                yield part.strip(), f"^{skipped}([^{mark}]+)"


def columns_of(
    samples: Iterable[tuple[Element, Scope]], scopes: Sequence[Scope], header: Element | None = None
) -> list[Column]:
    """For each sample element, what the rules that take it or a part of it find in all the scopes."""
    columns: dict[str, Column] = {}
    for number, (element, (document, scope)) in enumerate(samples):
        for rule, label in _rules(element, document, scope):
            if repr(rule) not in columns:
                labels = tuple(filter(None, [label or _heading(element, header)]))
                bias = -number / 1000 - 0.05 * isinstance(rule, dict) * (not label)
                columns[repr(rule)] = Column(rule, read_column(rule, scopes), labels, _classes(element), bias)
    found = list(columns.values())
    return found + list(_split_dates(found, scopes))


def _rules(element: Element, document: Document, scope: Element) -> Iterator[tuple[Any, str]]:
    text, source = visible_text(element), selector_of(element, document, scope)
    if not source:
        return
    for label in dict.fromkeys(LABELLED.findall(text[:2000])):
        # Found by its label, a value may move about the page.
        yield {"select": f"{tag_of(element)}:contains('{label}')", "regex": after_label(label)}, label
    label = _BARE_LABEL.fullmatch(text)
    if label and (text != label[1] or element.tag in ("th", "td", "dt", "label")) and scope is document.root:
        if (parent := element.getparent()) is not None and own_text(parent) and text != label[1]:
            yield {"select": f"{tag_of(parent)}:contains('{label[1]}')", "regex": after_label(label[1])}, label[1]
        else:
            yield f"//{tag_of(element)}[normalize-space()='{text}']/following::*[normalize-space()][1]", label[1]
    for name in ("datetime", "title"):
        if DATE.search(element.get(name, "")) and len(element.get(name, "")) < 40:
            yield attribute_of(source, name), ""
    if not LABELLED.match(text):
        yield source, ""
    if len(text) > _SHORT:
        return
    if len(element) and own_text(element) != text:
        yield own_text_of(source), ""
    yield from (({"select": source, "regex": pattern}, "") for _, pattern in pieces(text))
    if len(text) > 30 and re.search(_NUMERIC_DATE, text) and not text.endswith("。"):
        yield {"select": source, "regex": _NUMERIC_DATE}, ""


def _classes(element: Element) -> tuple[str, ...]:
    """Its own names or, if it has none, those of what closely wraps it."""
    for step in (element, *list(element.iterancestors())[:2]):
        written = " ".join(step.get(name, "") for name in ("class", "id", "itemprop", "data-testid"))
        if names := (*written.split(), *(["time"] if step.tag == "time" else [])):
            return names
    return ()


def _heading(element: Element, header: Element | None) -> str:
    if header is None:
        return ""
    for cell in (element, *element.iterancestors()):
        line = cell.getparent()
        if line is not None and line.tag == header.tag and len(line) == len(header):
            return visible_text(header[line.index(cell)]).strip("| ")[:20]
    return ""


def _split_dates(columns: list[Column], scopes: Sequence[Scope]) -> Iterator[Column]:
    """Many lists draw the date as a calendar leaf, with the day and the rest in two elements."""
    plain = [column for column in columns if isinstance(column.rule, str) and column.filled]
    for first, second in ((r"20\d\d[-./]\d\d?", r"[0-3]?\d"), (r"20\d\d", r"[01]?\d[-./][0-3]?\d")):
        starts, ends = ([c for c in plain if c.share(re.compile(form).fullmatch) == 1] for form in (first, second))
        if starts and ends:
            end = min(ends, key=lambda column: abs(column.bias - starts[0].bias))
            rule = {"select": [starts[0].rule, end.rule], "template": "{}-{}"}
            yield Column(rule, read_column(rule, scopes), classes=("date",))
