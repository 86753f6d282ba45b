"""Finds a page's headline: what the tab's title and a heading on the page agree on."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from crawler.extract.document import Element
from crawler.extract.text import visible_text

_HEADINGS = {"h1": 1, "h2": 2, "h3": 4, "h4": 5}
_TITLE_NAME = re.compile(r"[Tt]it|headline|subject|name")
_TEXTS = etree.XPath("//body//*[text()[string-length(normalize-space()) > 3]][not(self::script or self::style)]")
# A hyphen between two Latin letters or digits is part of a word.
_SEPARATOR = re.compile(r"\s*[_|｜»]+\s*|\s+[-–—·:]+\s+|-{2,}|(?<![A-Za-z0-9])-|-(?![A-Za-z0-9])")
_BRANDING = re.compile(r"logo|brand|site-?(?:name|title)|crumb|(?<![a-z])(?:nav|menu|foot)", re.IGNORECASE)
_SITE_NAME = re.compile(r"(?:网|网站|门户|政府|大学|学院|论坛|社区|频道|官网)$")
# A job's page names the employer in its tab, beside the role.
_EMPLOYER = re.compile(r"(?:公司|集团|招聘信息|\b(?:Inc|LLC|Ltd|GmbH))\W*$")
_MAX_LENGTH = 300


def squeeze(text: str) -> str:
    """For comparing: letters and digits only."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text)).casefold()


def find_headline(root: Element, meta: dict[str, str]) -> tuple[str, Element | None]:
    """The headline, and the element that shows it if one can be told."""
    tab = " ".join((root.findtext(".//title") or "").split())[: 2 * _MAX_LENGTH]
    stated = [meta[name] for name in ("articletitle", "headline", "og:title", "twitter:title") if name in meta]
    site = squeeze(meta.get("og:site_name") or meta.get("sitename", ""))
    titles = [(squeeze(title), squeeze(_leading_part(title, site))) for title in (*stated, tab) if title]
    best: tuple[float, str, Element | None] = (0, "", None)
    for element in islice(_candidates(root), 500):
        if not 1 < len(text := " ".join(visible_text(element).split("\n"))) <= _MAX_LENGTH:
            continue
        key = squeeze(text)
        score = max((_agreement(key, whole, part, element.tag == "h1") for whole, part in titles), default=0)
        if score and key != site and not _is_branding(element, text):
            score *= {"h1": 1.3, "h2": 1.1}.get(str(element.tag), 1) * (0.2 if _EMPLOYER.search(text) else 1)
            best = max(best, (score, text, element), key=lambda found: found[0])
    if best[2] is not None:
        return best[1], best[2]
    # Older pages set the headline in a bold cell or paragraph.
    for element in _TEXTS(root)[:3000] if titles else ():
        if len(element) < 3 and len(text := "".join(element.itertext()).strip()) <= _MAX_LENGTH:
            key = squeeze(text)
            is_whole = any(part and part in key and key in whole for whole, part in titles)
            if is_whole and key != site and not _is_branding(element, text) and not _is_link(element):
                return " ".join(visible_text(element).split("\n")), element
    return meta.get("articletitle") or meta.get("headline") or _leading_part(next(iter(stated), tab), site), None


def heading_before(main: Element) -> Element | None:
    """For a page whose tab names only the site: the heading at the start of the text, or closest above it."""
    above: list[Element] = []
    for element in _candidates(main.getroottree().getroot(), until=main):
        is_plain = element.find(".//a") is None and "name" not in element.get("class", "")
        above += [element] if is_plain and element.tag != "h4" else []
    nearness = {ancestor: distance for distance, ancestor in enumerate(main.iterancestors())}

    def rank(element: Element) -> tuple[int, int]:
        distance = next((nearness[a] for a in element.iterancestors() if a in nearness), 0)
        return distance, _HEADINGS.get(str(element.tag), 3)

    for element in [*islice(main.iter("h1"), 1), *sorted(above[-50:], key=rank)]:
        if 3 < len(text := visible_text(element)) <= 150 and "\n" not in text and not _is_branding(element, text):
            return element
    return None


def _candidates(root: Element, until: Element | None = None) -> Iterator[Element]:
    """Headings, and small elements that are named like one."""
    for element in root.iter(etree.Element):
        if element is until:
            return
        if (tag := element.tag) not in _HEADINGS:
            names = element.get("class", "") + element.get("id", "")
            if not (named := _TITLE_NAME.search(names)) or (tag == "a" and named[0] == "name") or tag == "meta":
                continue
        if next(islice(element.iter(), 25, None), None) is None:
            yield element


def _is_link(element: Element) -> bool:
    return element.tag == "a" or next(element.iterancestors("a"), None) is not None


def _agreement(key: str, whole: str, part: str, is_main: bool) -> float:
    # A tab may wrap the headline in a few words: "【北京会计招聘】".
    leads = 0 <= whole.find(key) <= 4
    if key and key in whole and len(key) >= len(part) * (0.1 if leads and is_main else 0.3 if leads else 0.6):
        return len(key) * (2 if leads else 1)
    # The tab may hold a shortened headline.
    return len(part) if len(part) >= 8 and part in key and len(key) < 2 * len(part) else 0


def _leading_part(title: str, site: str) -> str:
    """A tab's title without the names of the site and the column, which are short and mostly come last."""
    ends = [(match.start(), match.end()) for match in _SEPARATOR.finditer(title)]
    spans = zip([0, *(end for _, end in ends)], [*(start for start, _ in ends), len(title)], strict=True)
    parts = [part for start, end in spans if (part := title[start:end].strip()) and squeeze(part) != site]
    parts = [part for part in parts if not (_SITE_NAME.search(part) and len(part) < 16)] or parts
    parts[1:] = [part for part in parts[1:] if not _EMPLOYER.search(part)]
    return max(parts, key=lambda part: len(part) * (2 if part is parts[0] else 1), default="")


def _is_branding(element: Element, text: str) -> bool:
    around = [element, *list(element.iterancestors())[:2]]
    names = " ".join(
        f"{e.tag!s} {e.get('class', '')} {e.get('id', '')}" for e in around if e.tag not in ("body", "html")
    )
    is_name = len(text) < 16 and _SITE_NAME.search(text)
    return bool(is_name or _BRANDING.search(names)) or element.find(".//a[@href='/']") is not None
