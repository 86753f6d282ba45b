"""Finds the element that holds a page's main text, and reads it without the furniture inside it."""

import re
from collections import defaultdict

from lxml import etree

from crawler.extract.document import Element
from crawler.extract.text import BLOCKS, UNSEEN, is_hidden, visible_text

_TEXTS = etree.XPath("//text()[not(parent::a or parent::script or parent::style)][normalize-space()]")
_LINK_TEXTS = etree.XPath(".//a[@href]//text()", smart_strings=False)
_HOLDERS = BLOCKS | {"td", "th", "body", "html"}
_PARAGRAPHS = frozenset(["p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "blockquote", "figure", "tr"])
_NEVER = UNSEEN | {"a", "button", "textarea", "option", "label", "title", "h1"}
_FURNITURE_TAGS = frozenset(["nav", "aside", "footer", "dialog"])
_FURNITURE = re.compile(
    r"comment|footer|sidebar|recommend|related|copyright|breadcrumb|disclaim|statement|cookie|consent|popup|modal"
    r"|compan(?:y|ies)\W?_?(?:intro|desc|profile)|newsletter|qrcode|share"
    r"|(?<![a-z])(?:nav|navbar|menu|foot|side|ads?|advert\w*|hot|rank|login|tools?|toolbar"
    r"|pager|pagination|sign|signature|crumbs?|tuijian|xgxw|ewm)(?![a-z])",
    re.IGNORECASE,
)
_CONTENT = re.compile(
    r"job\W?_?(?:desc|intro|msg|bt)|(?:article|entry|post|media)\W?_?(?:body|content|text)|TRS_|v_news_content",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[，。；！？、]|[,.;!?](?:\s|$)")
_SMALL_PRINT = re.compile(
    r"ICP[备证]|公网安备|版权所有|网站标识码|许可证[:：\s]*\w*\d|^\W*(?:免责|特别|版权)声明"
    r"|all rights reserved|copyright\s*(?:©|\(c\)|\d{4})|©\s*\d{4}|enable javascript",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"\d:\d\d|\d{4}-\d\d?-\d|[天时钟]前| ago")


def size(text: str) -> int:
    """In UTF-8 bytes, which weighs a Chinese character about as it should be against a letter."""
    return len(text.strip().encode(errors="replace"))


def link_size(element: Element) -> int:
    return sum(map(size, _LINK_TEXTS(element)))


def is_furniture(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('id', '')}"
    return element.tag in _FURNITURE_TAGS or (len(names) > 1 and bool(_FURNITURE.search(names)))


def find_main(root: Element, headline: Element | None = None) -> Element | None:
    """Goes down from the root for as long as one child holds nearly all the prose, or the rest is mostly links."""
    near = set(headline.iterancestors()) if headline is not None else set()
    prose = _weigh(root, headline, near)
    if not prose:
        return None
    node = root
    while children := [child for child in node if child in prose]:
        best = max(children, key=lambda child: prose[child] * (2 if child in near else 1))
        rest = prose[node] - prose[best]
        post = _opening_post(best, children)
        if post is None and _is_paragraph(best) and not (node in near and rest < prose[best] / 2 and best.tag != "p"):
            break
        if post is None and rest > prose[best] / 4 and link_size(node) - link_size(best) < rest / 2:
            break
        node = best if post is None else post
    return node


def _weigh(root: Element, headline: Element | None, near: set[Element]) -> dict[Element, float]:
    """How much prose lies within each element."""
    # For each element: the block that its text belongs to, and how far that text is believed.
    places: dict[Element | None, tuple[Element, float]] = {None: (root, 1.0)}
    texts: dict[tuple[Element, float], list[str]] = defaultdict(list)
    for text in _TEXTS(root):
        parent = text.getparent().getparent() if text.is_tail else text.getparent()
        unknown, element = [], parent
        while element not in places:
            unknown.append(element)
            element = element.getparent()
        block, trust = places[element]
        for element in reversed(unknown):
            if element is headline or (element.tag in _NEVER and (element.tag != "a" or element.get("href"))):
                trust = 0
            elif not element.attrib and element.tag not in _FURNITURE_TAGS:
                pass
            elif (
                element not in near
                and element.tag not in ("html", "body")
                and (is_furniture(element) or is_hidden(element))
            ):
                trust /= 10  # Not 0: a wrapper of the whole page may be called "has-sidebar".
            elif trust == 1 and _CONTENT.search(element.get("class", "")):
                trust = 2
            block = element if element.tag in _HOLDERS else block
            places[element] = block, trust
        if trust:
            texts[block, trust].append(text)
    prose: dict[Element, float] = defaultdict(float)
    for (block, trust), pieces in texts.items():
        text = "".join(pieces)
        weight = sum(map(size, pieces)) * trust
        weight *= 0.02 if _is_small_print(text) else 1 if _SENTENCE.search(text) else 0.5 if weight > 60 else 0.15
        prose[block] += weight
    # Children were met after their parents, so this order adds each up before its parent.
    for element in reversed(places):
        if element in prose and (parent := element.getparent()) is not None:
            prose[parent] += prose[element]
    return prose


def _is_small_print(text: str) -> bool:
    return len(text) < 400 and bool(_SMALL_PRINT.search(text))


def _is_paragraph(element: Element) -> bool:
    if element.tag in ("p", "span", "font") or not element.get("class", element.get("id")):
        return element.tag != "body" and next(element.iterdescendants(*_HOLDERS), None) is None
    return element.tag in _PARAGRAPHS and next(element.iterdescendants("p", "div", "br"), None) is None


def _opening_post(best: Element, siblings: list[Element]) -> Element | None:
    """In a thread, each post has the same frame, with an author's link and a time. The first is the record."""

    def frame(element: Element) -> tuple[object, ...]:
        return element.tag, element.get("class", "").split()[:1], re.sub(r"\d+", "", element.get("id", ""))

    if best.tag == "p" or len(siblings) < 2:
        return None
    posts = [other for other in siblings if frame(other) == frame(best)]
    if len(posts) > 1 and all(link_size(post) and _CLOCK.search("".join(post.itertext())) for post in posts[:5]):
        return posts[0]
    return None


def main_lines(main: Element) -> list[str]:
    whole = size("".join(main.itertext()))

    def is_left_out(element: Element) -> bool:
        if is_hidden(element) or element.tag in ("button", "textarea"):
            return True
        if is_furniture(element) and size("".join(element.itertext())) < whole / 2:
            return True
        # A box of links to other pages. Links to files are the article's attachments.
        links = element.findall(".//a[@href]") if element.tag in ("div", "ul", "dl", "table", "section") else []
        pages = [link for link in links if not re.search(r"\.(?:pdf|docx?|xlsx?|zip|rar|wps)$", link.get("href", ""))]
        return len(pages) >= 3 and link_size(element) > 0.7 * sum(map(size, element.itertext()))

    lines = visible_text(main, is_left_out).splitlines()
    while lines and _is_small_print(lines[-1]):
        lines.pop()
    return lines
