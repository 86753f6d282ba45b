"""Reads the value of a field by its rule."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import regex

from crawler.extract.document import Document, Element
from crawler.extract.selectors import Selector, SelectorError
from crawler.extract.text import plain_text, visible_text

Fields = dict[str, str | list[str]]
PATTERN_SECONDS = 2.0
MAX_REPEATS = 2_000


def _unrolled(source: str) -> int:
    """A bound on the copies that compiling makes of counted repeats: `((a{999}){999}){999}` would fill the memory."""
    counts = [(after == ")", max(1, int(count))) for after, count in regex.findall(r"(.)\{(\d{1,12})", source)]
    single = max(1, sum(count for is_group, count in counts if not is_group))
    return single * math.prod(count for is_group, count in counts if is_group)


class Pattern:
    """A regular expression from a recipe, which may take only so long."""

    def __init__(self, source: str) -> None:
        self.source = source
        if _unrolled(source) > MAX_REPEATS:
            raise SelectorError(f"{source}: too many repeats")
        try:
            self._compiled = regex.compile(source)
        except (regex.error, RecursionError) as error:
            raise SelectorError(f"{source}: {error}") from None

    def search(self, text: str) -> str | None:
        """The first group of the first match or, with no group, all of it."""
        try:
            match = self._compiled.search(text, timeout=PATTERN_SECONDS)
        except TimeoutError:
            raise TimeoutError(self.source) from None
        return match and match[1 if self._compiled.groups else 0]


@dataclass(frozen=True)
class Rule:
    # None of them: the template is the value.
    selectors: tuple[Selector, ...]
    pattern: Pattern | None = None
    template: str | None = None
    # Whether the matches of all selectors make one value.
    joins: bool = False

    @property
    def selector(self) -> Selector:
        """The one to name when nothing matched."""
        return self.selectors[0]

    def values(self, document: Document, scope: Any = None, *, address: bool = False) -> Iterator[str]:
        """The matches that are not blank. For an `address`, a link element stands for where it leads."""
        if self.joins or not self.selectors:
            yield from filter(None, [self._joined(document, scope)])
            return
        for match in self.selectors[0].find(document, scope):
            if address and not self.pattern and isinstance(match, Element):
                match = match.get("href", match)
            text = text_of(match, document)
            if self.pattern:
                text = (self.pattern.search(text) or "").strip()
            if text:
                yield self.template.replace("{}", text) if self.template else text

    def _joined(self, document: Document, scope: Any) -> str:
        texts = [
            [text for match in selector.find(document, scope) if (text := text_of(match, document))]
            for selector in self.selectors
        ]
        if self.template is not None:
            first, *after = self.template.split("{}") if texts else [self.template]
            return first + "".join(t[0] + rest for t, rest in zip(texts, after, strict=True)) if all(texts) else ""
        text = "\n".join(text for matches in texts for text in matches)
        return (self.pattern.search(text) or "").strip() if self.pattern else text

    def link(self, document: Document, scope: Any = None) -> str | None:
        links = (document.link(href) for href in self.values(document, scope, address=True) if href != "#")
        return next(filter(None, links), None)


def text_of(match: Any, document: Document) -> str:
    if isinstance(match, Element):
        if document.format == "html":
            return visible_text(match)
        return plain_text("\n".join(filter(None, (text.strip() for text in map(str, match.itertext())))))
    if isinstance(match, str):
        return match.strip() if document.format == "html" else plain_text(match)
    if isinstance(match, dict | list):
        parts = match.values() if isinstance(match, dict) else match
        return "\n".join(filter(None, (text_of(part, document) for part in parts)))
    return "" if match is None else str(int(match) if isinstance(match, float) and match.is_integer() else match)


def read_fields(rules: Mapping[str, Rule], document: Document, scope: Any = None, many: Collection[str] = ()) -> Fields:
    """The fields that are there. Those in `many` take every match, and the others the first."""
    fields: Fields = {}
    for name, rule in rules.items():
        value: str | list[str] | None
        if name == "url":
            value = rule.link(document, scope)
        elif name in many:
            value = list(rule.values(document, scope))
        else:
            value = next(rule.values(document, scope), None)
        if value:
            fields[name] = value
    return fields
