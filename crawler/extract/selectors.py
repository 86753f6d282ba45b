"""Selectors: CSS or XPath on markup, JMESPath on JSON. Each is compiled once."""

import re
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import cssselect
import jmespath
from jmespath.exceptions import JMESPathError
from lxml import etree
from parsel.csstranslator import GenericTranslator, HTMLTranslator

from crawler.extract.document import Document, Element

Finder = Callable[[Document, Any], Any]
# What each thread is evaluating, so that a selector that never returns can be named.
running: dict[int, str] = {}
# No prefix is bound to the extension for regular expressions, which lxml would set up anew at every call.
_xpath = partial(etree.XPath, smart_strings=False, regexp=False)


class SelectorError(ValueError):
    pass


class Selector:
    def __init__(self, source: str) -> None:
        self.source = source
        self._finders: dict[str, Finder] = {}
        # The reply decides the language, so a selector is sound if any language takes it.
        try:
            self._finder("html")
        except SelectorError as error:
            try:
                self._finder("json")
            except SelectorError:
                raise error from None

    def find(self, document: Document, scope: Any = None) -> list[Any]:
        """The matches within `scope`, by default the whole document: elements and strings, or JSON values."""
        if scope is not None:
            return self._find(document, scope)
        # Several fields often cut their values out of the same elements.
        if self.source not in document.matches:
            document.matches[self.source] = self._find(document, document.root)
        return document.matches[self.source]

    def _find(self, document: Document, scope: Any) -> list[Any]:
        running[threading.get_ident()] = self.source
        finder = self._finder(document.format)
        try:
            found = finder(document, scope)
        # JMESPath lets Python's own errors through, as when it compares a text with a number.
        except (etree.XPathError, JMESPathError, TypeError, ValueError, OverflowError) as error:
            raise SelectorError(f"{self.source}: {error}") from None
        return found if isinstance(found, list) else [] if found is None else [found]

    def _finder(self, format_: str) -> Finder:
        if format_ not in self._finders:
            try:
                self._finders[format_] = _compile(self.source, format_)
            except (cssselect.SelectorError, etree.XPathError, JMESPathError, ValueError, RecursionError) as error:
                raise SelectorError(f"{self.source}: {str(error).splitlines()[0]}") from None
        return self._finders[format_]


def is_xpath(source: str) -> bool:
    return source == "." or source.startswith(("/", "./", "../", "("))


def _compile(source: str, format_: str) -> Finder:
    if format_ == "json":
        expression = jmespath.compile(source)
        return lambda document, scope: expression.search(scope)
    if is_xpath(source):
        return _compile_xpath(source)
    translator = HTMLTranslator() if format_ == "html" else GenericTranslator()
    anywhere = _xpath(translator.css_to_xpath(source))
    name = _leading_class(source)
    if name is None:
        return lambda document, scope: anywhere(scope)
    from_class = _xpath(translator.css_to_xpath(source, "$start/self::"))

    def find(document: Document, scope: Element) -> Any:
        if scope is not document.root:
            return anywhere(scope)
        # One index of the page's classes serves every selector, at the cost of a single search by class.
        start = [element for names, group in document.by_class.items() if name in names for element in group]
        return from_class(scope, start=start) if 0 < len(start) <= 200 else anywhere(scope) if start else []

    return find


def _compile_xpath(source: str) -> Finder:
    whole = _xpath(source)
    whole(etree.Element("html"))  # Unknown functions and prefixes show only when it runs.
    # Within a list's row, "//a" is meant as the row's links, not the page's.
    within = _xpath("." + source) if source.startswith("//") else whole
    return lambda document, scope: whole(scope) if scope is document.root else within(scope)


def _leading_class(source: str) -> str | None:
    """The class that a selector such as `.facts time` starts from, if it starts with no tag name."""
    match = re.match(r"\.([\w-]+)(?![\w\\-])", source)
    return match[1] if match and "," not in source else None
