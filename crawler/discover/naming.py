"""Writes selectors for elements. Names that say what a thing is come first, since they outlive a redesign."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile

from crawler.discover import budget
from crawler.extract.document import Document, Element
from crawler.extract.selectors import Selector, SelectorError, is_xpath
from crawler.extract.text import visible_text

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NAME = re.compile(r"[A-Za-z][\w-]{0,60}", re.ASCII)
# What differs from row to row, or from one build of the site to the next.
_PASSING = re.compile(
    r"(?:^|[-_])(?:odd|even|first|last|active|on|cur|current|selected|hover|new|top|alt|visited|red|open|show)\d?$"
    r"|\d{3}|^(?:css|sc|jsx|svelte|ng|is|has)-|[a-z]\d[a-zA-Z]+\d",
)
_LAYOUT = re.compile(
    r"(?:col|row|pull|float|flex|grid|text|font|bg|border|align|justify|items|d|[mp][trblxy]?|[wh])(?:-.*|\d+)?"
    r"|clear\w*|cf|f[lr]|left|right|center|middle|bold|f\d+\w*|ellipsis|truncate|hidden.*"
)
# CSS modules add a hash to the name that the author chose.
_MODULE = re.compile(r"([A-Za-z][\w-]{3,}?(?:__|--))(?=[\w-]*[\dA-Z])[\w-]{5}", re.ASCII)


@lru_cache(2048)
def compiled(source: str) -> Selector:
    return Selector(source)


def matches(source: str, document: Document, scope: Element | None = None) -> list[Element]:
    budget.check()
    try:
        return compiled(source).find(document, scope)
    except SelectorError:
        return []


def tag_of(element: Element) -> str:
    return str(element.tag) if _NAME.fullmatch(str(element.tag)) else "*"


def named_steps(element: Element) -> list[str]:
    """The simple selectors that match it by a name."""
    tag, telling, layout = tag_of(element), list[str](), list[str]()
    for attribute in ("itemprop", "data-testid"):
        if _NAME.fullmatch(value := element.get(attribute, "")) and not _PASSING.search(value):
            telling.append(f"[{attribute}={value}]")
    if _NAME.fullmatch(name := element.get("id", "")) and not re.search(r"\d", name):
        telling.append(f"#{name}")
    for name in element.get("class", "").split()[:8]:
        if module := _MODULE.fullmatch(name):
            telling.append(f"{tag}[class*={module[1]}]")
        elif _NAME.fullmatch(name) and not _PASSING.search(name):
            (layout if _LAYOUT.fullmatch(name) else telling).append(f"{tag}.{name}")
    if numbered := re.fullmatch(r"([A-Za-z_-]{4,})\d+", element.get("id", "")):
        telling.append(f"{tag}[id^='{numbered[1]}']")
    return telling + layout


def selectors_for(element: Element, scope: Element) -> Iterator[str]:
    """Selectors that match it within `scope`, the most durable first. The last matches nothing else."""
    if element is scope:
        yield "."
        return
    tag, own = tag_of(element), named_steps(element)
    above = list(takewhile(lambda ancestor: ancestor is not scope, element.iterancestors()))
    context = [
        (ancestor, step)
        for ancestor in above[:6]
        for step in named_steps(ancestor)[:2] or ([tag_of(ancestor)] if ancestor.tag in HEADINGS else [])
        if ancestor.tag != "body"
    ]
    yield from ["h1"] if tag == "h1" else []
    yield from own
    yield from (f"{step} {last}" for _, step in context[:4] for last in own[:1] or [tag])
    if tag in (*HEADINGS, "time") or (scope.getparent() is not None and tag not in ("td", "div")):
        yield tag
    for ancestor, step in context[:3]:
        if len(path := _path(element, ancestor)) <= 3:
            yield " > ".join([step, *(f"{name}:nth-of-type({number})" for name, number in path)])
    yield "./" + "/".join(f"{name}[{number}]" for name, number in _path(element, scope))


def selector_of(element: Element, document: Document, scope: Element) -> str | None:
    """The most durable selector whose first match with any text is this element."""
    for source in selectors_for(element, scope):
        found = islice(matches(source, document, scope), 50)
        if next((match for match in found if match is element or visible_text(match)), None) is element:
            return source
    return None


def selector_in_each(elements: Sequence[Element], document: Document, scopes: Sequence[Element]) -> str:
    """The selector whose first match is the given element in the most scopes."""
    pairs = list(zip(elements, scopes, strict=True))[:60]
    samples = pairs[:: max(1, len(pairs) // 4)]
    sources = [source for element, scope in samples for source in selectors_for(element, scope)]
    sources += ["a:not([class])"] if elements[0].tag == "a" else []
    # Links to records often differ from the other links in a row by their addresses alone.
    for part in re.findall(r"[A-Za-z_]{3,}[/.?=-]", elements[0].get("href", ""))[:6]:
        sources += [f"a[href*='{part}']"] if all(part in element.get("href", "") for element, _ in pairs) else []

    def merit(source: str) -> tuple[int, bool]:
        hits = sum(matches(source, document, scope)[:1] == [element] for element, scope in pairs)
        return hits, source == "." or not (is_xpath(source) or "nth-" in source)

    return max(dict.fromkeys(sources), key=merit)


def selector_of_all(rows: Sequence[Element], document: Document, inner: str) -> str:
    """A selector for these rows and as little else as can be. `inner` matches something in each."""
    tag, wanted = tag_of(rows[0]), set(rows)
    own = [step for step in named_steps(rows[0]) if all(step in named_steps(row) for row in rows[:60])]
    own = [step for step in own if not _LAYOUT.fullmatch(step.partition(".")[2])]
    sources, above = list(own), list(rows[0].iterancestors())
    for distance, ancestor in enumerate(above[:6]):
        between = [tag_of(step) for step in reversed(above[:distance])]
        for step in named_steps(ancestor)[:3]:
            last = own[0] if own else tag
            sources += [f"{step} {last}"] if distance or tag == "tr" else []
            sources.append(" > ".join([step, *between, last]))
    sources += [tag] if tag == "article" else []
    sources.append(" > ".join([*(tag_of(step) for step in reversed(above[:12])), tag]))
    holds = "a" if is_xpath(inner) else inner
    sources = [variant for source in sources for variant in (source, f"{source}:has({holds})")]
    sources.append(f"{document.root.getroottree().getpath(above[0])}/{tag}[.//a]")
    return min(sources, key=lambda source: len(wanted.symmetric_difference(matches(source, document))))


def is_by_name(rule: object) -> bool:
    """Whether it holds when an element before its own is missing."""
    return isinstance(rule, str) and not is_xpath(rule) and "nth-" not in rule and bool(re.search(r"[.#\[]\S+$", rule))


def attribute_of(source: str, name: str) -> str:
    return f"{source}/@{name}" if is_xpath(source) else f"{source}::attr({name})"


def own_text_of(source: str) -> str:
    return f"{source}/text()" if is_xpath(source) else f"{source}::text"


def _path(element: Element, top: Element) -> list[tuple[str, int]]:
    chain = [element, *takewhile(lambda ancestor: ancestor is not top, element.iterancestors())]
    return [
        (tag_of(step), 1 + sum(1 for _ in step.itersiblings(tag_of(step), preceding=True))) for step in reversed(chain)
    ]
