"""Works out how a list goes on after its first page."""

import re
from dataclasses import dataclass, field
from typing import Any

from crawler.discover.naming import attribute_of, matches, named_steps
from crawler.extract.document import Document, Element

# Best first. Where there are both, > is the next page and >> the last. Older boards open at their last page.
_WORDS = [
    re.compile(rf"[\W_]*(?:{words})[\W_]*", re.IGNORECASE)
    for words in (
        "下一?[页頁]|后一?页|next(?: page)?|older(?: posts| entries)?",
        "加载更多|(?:load|show) more(?: \\w+)?",
    )
] + [re.compile("[>›→]"), re.compile(">>|»"), re.compile(r"\W*上一[页頁]\W*")]
_PAGE_KEY = r"(?:cur(?:rent)?_?)?page(?:[._]?(?:no|num|number|index))?|page\.pageNo|p|pn|pg|current"
_OFFSET_KEY = "offset|skip|start|from"
_NEXT_KEY = re.compile(r"next(?:_?page)?(?:_?(?:url|link))?|more_\w+_url", re.IGNORECASE)
_TOKEN_KEY = re.compile(r"next_?((?:page_?)?(?:token|cursor))", re.IGNORECASE)
# The pager that TRS, the usual software of government sites, writes with a script.
_WRITTEN_PAGER = re.compile(
    r"""createPageHTML\(\s*['"]?\d+['"]?\s*,\s*['"]?0['"]?\s*,\s*['"](\w+)['"]\s*,\s*['"](\w+)['"]"""
)


@dataclass
class Paging:
    start: list[str]
    # For the [list] table.
    rules: dict[str, Any] = field(default_factory=dict)
    # There are more pages, but only a script can turn to them.
    needs_browser: bool = False


def find_pager(document: Document) -> tuple[Element, str] | None:
    """The control that leads to the next page, and a selector for it."""
    controls = document.root.xpath("//a | //button")[:20_000]
    for control in controls:
        if "next" in control.get("rel", "").split() and len("".join(control.itertext()).strip()) < 12:
            return control, "a[rel~=next]"
    labels = [(control, " ".join("".join(control.itertext()).split())) for control in controls]
    for rank, words in enumerate(_WORDS):
        found = [(c, f"//{c.tag}[normalize-space()='{text}']") for c, text in labels if words.fullmatch(text)]
        if not rank:
            found += [
                (control, f"{control.tag}[{name}='{control.get(name)}']")
                for control in controls
                for name in ("title", "aria-label")
                if words.fullmatch(control.get(name, ""))
            ]
            found += [
                (control, source)
                for control, text in labels
                if len(text) < 12 and _is_paging(control)
                for source in (*named_steps(control), *(f"{step} a" for step in named_steps(control.getparent())))
                if "next" in source.lower()
            ]
        # A sign alone may as well be a breadcrumb or a slideshow's arrow.
        found = [(c, source) for c, source in found if c in matches(source, document)]
        if found := [pair for pair in found if rank not in (2, 3) or _is_paging(pair[0])]:
            return max(found, key=lambda pair: _link(pair[0], document) is not None)
    return None


def find_paging(document: Document, url: str, rows: list[Element], *, is_rendered: bool = False) -> Paging:
    """`url` is the address as it was asked for."""
    if document.format != "html":
        return _in_data(document, url) or _in_address(url) or Paging([url])
    control, source = find_pager(document) or (None, "")
    if control is not None and (following := _link(control, document)):
        return Paging([_rewound(url, following)], {"next": attribute_of(source, "href")})
    if document.root.xpath("//link[@rel='next']/@href"):
        return Paging([url], {"next": "link[rel=next]::attr(href)"})
    if found := _by_numbers(document, url, set(rows)) or _in_address(url):
        return found
    if control is not None and is_rendered:
        return Paging([url], {"click": source})
    return Paging([url], needs_browser=control is not None)


def _link(control: Element, document: Document) -> str | None:
    href = control.get("href", "").strip()
    return document.link(href) if href and (href[0] != "#" or href[1:2] in ("/", "!")) else None


def _is_paging(control: Element) -> bool:
    return _is_in_pager(control) or bool(re.search(r"\d", control.get("href", "")))


def _is_in_pager(control: Element) -> bool:
    around = [control, *list(control.iterancestors())[:3]]
    names = " ".join(f"{element.get('class', '')} {element.get('id', '')}" for element in around)
    return bool(re.search(r"pag|fenye", names, re.IGNORECASE))


def _rewound(url: str, following: str) -> str:
    """New records arrive on the first page, whichever page was pasted."""
    for match in re.finditer(rf"(?<=[?&])((?:{_PAGE_KEY})=)(\d{{1,6}})(?=&|$)", url, re.IGNORECASE):
        if int(match[2]) > 1 and f"{match[1]}{int(match[2]) + 1}" in following:
            return f"{url[: match.start(2)]}1{url[match.end(2) :]}"
    return url


def _by_numbers(document: Document, url: str, rows: set[Element]) -> Paging | None:
    if written := _WRITTEN_PAGER.search(document.text):
        folder = (document.link("./") or "").partition("?")[0]
        return Paging([url, f"{folder}{written[1]}_{{page}}.{written[2]}"])
    for second in document.root.xpath("//a[normalize-space()='2' or normalize-space()='[2]']")[:50]:
        link = _link(second, document) or ""
        third = second.xpath("following::a[1][normalize-space()='3' or normalize-space()='[3]']")
        after = _link(third[0], document) if third else None
        is_beside = link.startswith(document.url.partition("?")[0].rpartition("/")[0])
        # A thread's own page numbers stand within its row.
        if not rows.isdisjoint(second.iterancestors()) or not (is_beside or _is_in_pager(second)):
            continue
        for number in reversed(list(re.finditer(r"(?<!\d)[12](?!\d)", link))):
            template, value = f"{link[: number.start()]}{{page}}{link[number.end() :]}", int(number[0])
            if after and after != template.replace("{page}", str(value + 1)):
                continue
            if "?" in link[: number.start()] or template.replace("{page}", str(value - 1)) == url:
                return Paging([template], {} if value == 2 else {"first_page": 0})
            # The first page has a name of its own, such as index.html.
            return Paging([url, template], {} if value == 1 else {"first_page": 2})
    return None


def _in_address(url: str) -> Paging | None:
    if match := re.search(rf"[?&](?:{_PAGE_KEY})=([01])(?=&|$)", url, re.IGNORECASE):
        template = f"{url[: match.start(1)]}{{page}}{url[match.end(1) :]}"
        return Paging([template], {"first_page": 0} if match[1] == "0" else {})
    if match := re.search(rf"[?&](?:{_OFFSET_KEY})=(0)(?=&|$)", url, re.IGNORECASE):
        return Paging([f"{url[: match.start(1)]}{{offset}}{url[match.end(1) :]}"])
    return None


def _in_data(document: Document, url: str) -> Paging | None:
    top = document.root if isinstance(document.root, dict) else {}
    holders = {"": top} | {f"{key}.": value for key, value in top.items() if isinstance(value, dict)}
    for prefix, holder in holders.items():
        for key, value in holder.items() if prefix.isascii() and (not prefix or prefix[:-1].isidentifier()) else ():
            if _NEXT_KEY.fullmatch(key) and str(value).startswith(("http", "/", "?")):
                return Paging([url], {"next": prefix + key})
            if (token := _TOKEN_KEY.fullmatch(key)) and value:
                name = token[1][0].lower() + token[1][1:]
                return Paging([url], {"token": prefix + key, "form": {name: "{token}"}})
    if _in_address(url):
        return None
    # A reply that repeats its own offset or page number takes that parameter.
    for key, value in (pair for holder in holders.values() for pair in holder.items()):
        is_unsent = type(value) is int and f"{key}=" not in url
        if is_unsent and (found := _in_address(f"{url}{'&' if '?' in url else '?'}{key}={value}")):
            return found
    return None
