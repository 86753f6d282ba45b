"""Finds a page's list: of the structures that repeat, the one whose links look most like records."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, pairwise, takewhile
from operator import is_not
from urllib.parse import urlsplit

from lxml import etree

from crawler.discover import budget
from crawler.discover.cells import holders, own_text
from crawler.discover.columns import spread, target_of
from crawler.discover.naming import HEADINGS, named_steps
from crawler.extract.article import DATE
from crawler.extract.document import Document, Element
from crawler.extract.headline import squeeze
from crawler.extract.prose import is_furniture, size
from crawler.extract.text import UNSEEN, is_hidden, visible_text
from records.kinds import Kind
from records.tables.layout import is_date

LINK_ATTRIBUTES = ("href", "data-href", "data-url", "data-link", "onclick")
_NOT_A_RECORD = re.compile(
    r"(?<![a-z])(?:users?|members?|space|u|people|profile|authors?|tags?|categor(?:y|ies)|compan(?:y|ies)|gongsi)"
    r"(?:/|[-.](?:uid|username|php))|[?&](?:uid|userid|username|authorid)=|//company\.|bbsqry",
    re.IGNORECASE,
)
_TITLE_NAME = re.compile(r"tit|subject|headline|topic|job-?_?name|position", re.IGNORECASE)
_DECORATION = ("b", "i", "u", "em", "font", "strong", "nobr", "tbody")
_MAX_ELEMENTS = 60_000
_MAX_DEPTH = 60
_MAX_ROWS_JUDGED = 200


@dataclass
class Repeat:
    rows: list[Element]
    # In each row, the link that names the record. In a list without links, the row itself.
    anchors: list[Element]
    score: float
    # The share of rows with a date, plus that with another fact such as pay.
    facts: float
    # How far the links' texts look like something else, such as companies.
    otherness: float


def find_repeat(document: Document, kind: Kind, pager: Element | None = None, example: str = "") -> Repeat | None:
    """With an `example`, only a list that has such a title will do."""
    judge = _Judge(document, kind, pager)
    found: list[Repeat] = []
    for rows in _groups(document.root):
        budget.check()
        columns = _link_columns(rows) if any(map(_anchors, rows[:20])) else [[(row, row) for row in rows]]
        if example:
            columns = [c for c in columns if any(squeeze(example) in squeeze(_text(a) + _heading(r)) for r, a in c)]
        judged = [repeat for pairs in columns if (repeat := judge.judge(pairs, insists=bool(example)))]
        # Beside a job's link, the company's is not the title. Alone, as in a list of campus talks, it is.
        found += sorted(judged, key=lambda repeat: repeat.score * (1 - 0.8 * repeat.otherness))[-1:]
    best = max(found, key=lambda repeat: repeat.score, default=None)
    if best:
        # Groups of rows look like rows too, but show only one link each.
        finer = [other for other in found if set(best.anchors) < set(other.anchors) and other.score > best.score / 4]
        best = max(finer, key=lambda repeat: repeat.score, default=best)
        best.rows = _without_headings(_widened(best.rows), best.anchors)
    return best


def _groups(root: Element) -> Iterator[list[Element]]:
    """Siblings of one tag, together with their cousins under parents that look alike."""
    level, seen = [[root]], 0
    for _ in range(_MAX_DEPTH):
        below: dict[object, list[Element]] = defaultdict(list)
        for number, parents in enumerate(level):
            for parent in parents:
                look = tuple(named_steps(parent)[:1])
                for child in parent.iterchildren(etree.Element):
                    if child.tag not in UNSEEN and (seen := seen + 1) < _MAX_ELEMENTS:
                        below[number, look, child.tag].append(child)
        level = list(below.values())
        for group in level:
            if len(group) > len({element.getparent() for element in group}) and (
                group[0].tag != "td" or _is_grid(group)
            ):
                yield group


def _is_grid(cells: list[Element]) -> bool:
    """Whether each cell of a table is a record, and no column of one."""
    links = [[re.sub(r"\d+", "", link.get("href", "")) for link in cell.iter("a")] for cell in cells[:20]]
    return all(links) and len({hrefs[0] for hrefs in links}) == 1


def _anchors(row: Element) -> list[Element]:
    found = (e for e in row.iter(etree.Element) if e.tag == "a" or any(map(e.get, LINK_ATTRIBUTES[1:])))
    return [anchor for anchor in islice(found, 40) if anchor.tag not in ("input", "button", "img")]


def _text(anchor: Element) -> str:
    text = visible_text(anchor)
    return title if text and len(title := anchor.get("title", "")) > len(text) and text[:4] in title else text


def _link_columns(rows: list[Element]) -> list[list[tuple[Element, Element]]]:
    """Links that stand in the same place in each row. Where a place has several, the longest, or each by its class."""
    columns: dict[object, dict[Element, tuple[int, Element]]] = defaultdict(dict)
    counts: Counter[object] = Counter()
    for row in rows[:5000]:
        for anchor in _anchors(row):
            length = 1 + size("".join(anchor.itertext()))
            chain = takewhile(partial(is_not, row), (anchor, *anchor.iterancestors()))
            steps = [step for step in chain if step.tag not in _DECORATION]
            place = tuple(
                len(step.xpath("preceding-sibling::*")) if step.tag in ("td", "th") else step.tag for step in steps
            )
            names = tuple(tuple(named_steps(step)[:1]) for step in steps[:2])
            for key in dict.fromkeys([place, (place, names), names if any(names) else place]):
                counts[key] += 1
                if length > columns[key].get(row, (0,))[0]:
                    columns[key][row] = length, anchor
    # Where a place has many, the "row" is a section with a list of its own.
    kept = [column for key, column in columns.items() if counts[key] <= 3 * len(column)]
    pairs = {tuple((row, anchor) for row, (_, anchor) in column.items()): None for column in kept}
    return [list(column) for column in pairs if len(column) >= max(2, len(rows) / 4)]


def _widened(rows: list[Element]) -> list[Element]:
    """A record may be a whole table, of which only one line has the link."""
    while len(set(parents := [parent for row in rows if (parent := row.getparent()) is not None])) == len(rows):
        rows = parents
    return rows


def _without_headings(rows: list[Element], anchors: list[Element]) -> list[Element]:
    """Departments that have one job each today must not be taken for the rows."""
    inner = []
    for row, anchor in zip(rows, anchors, strict=True):
        parts = [child for child in row if child.tag not in HEADINGS]
        if len(parts) != 1 or len(row) == 1 or parts[0] not in anchor.iterancestors() or not named_steps(parts[0]):
            return rows
        inner += parts
    return inner if all(len(part) > 1 for part in inner) else rows


class _Judge:
    def __init__(self, document: Document, kind: Kind, pager: Element | None) -> None:
        self.document, self.title = document, target_of(kind, "title")
        self.near_pager = [] if pager is None else list(pager.iterancestors())
        telling = [target for target in kind.layout.targets if target.telling and target.fits]
        self.fact_tests = [target.fits for target in telling if target.strict and target.fits]
        # Such as a company's name, whose link would otherwise pass for the title.
        self.other_tests = [t.fits for t in telling if t.name not in ("title", kind.text_field, "mixed") and t.fits]
        self.size = cache(lambda element: size(visible_text(element)))

    def judge(self, pairs: list[tuple[Element, Element]], *, insists: bool) -> Repeat | None:
        rows, anchors = [row for row, _ in pairs], [anchor for _, anchor in pairs]
        judged = spread(anchors, _MAX_ROWS_JUDGED)
        texts = [_text(anchor) for anchor in judged]
        if is_button := len(set(texts)) == 1:
            texts = [_heading(row) for row in spread(rows, _MAX_ROWS_JUDGED)]
        links = [link for anchor in judged if (link := self._link(anchor))]
        some = spread(texts, 12)
        length = sum(min(size(text), 45) for text in texts) / len(texts)
        is_role = _share(self.title.fits, some) if self.title.fits else 0
        quality = max(length / 45, is_role * 0.9)
        otherness = max((_share(test, some) for test in self.other_tests), default=0) * (1 - is_role)
        quality *= 1 - 0.4 * otherness
        quality *= 1 - 0.9 * _share(_NOT_A_RECORD.search, links)
        quality *= 1 - _share(
            lambda text: not re.search(r"[^\W\d]{2}", text) or (len(text) < 22 and is_date(text)), some
        )
        quality *= min(1.0, 3 * (len(set(texts)) - 1) / len(texts) + 0.5 * is_role)
        quality *= 0.8 if is_button else 1.5 if _is_titled(judged[-1]) else 1
        if links and len(set(links)) < max(2, 0.6 * len(links)):
            quality /= 20
        if quality >= 0.1:
            quality *= _likeness(spread(rows, 8))
        if quality < 0.1 and not insists:
            return None
        facts = sum(self._facts(row, anchor) for row, anchor in spread(pairs, 6)) / min(len(pairs), 6)
        standing = self._standing(rows[len(rows) // 2])
        is_plain = len(rows) < 3 or (length < 20 and is_role < 0.5) or standing < 1 or not links
        if not insists and (
            (facts < 0.5 and is_plain) or (judged[0].tag != "a" and not links and (len(rows) < 3 or facts < 0.8))
        ):
            return None
        host = urlsplit(self.document.url).hostname
        score = quality * min(len(rows), 80) ** 0.7 * (1 + 2.5 * facts) * standing * self._paged(rows)
        score *= 0.6 + 0.4 * _share(
            re.compile(r"\d{3}|(?:\w+-){3}").search, [urlsplit(link).path + urlsplit(link).query for link in links]
        )
        score *= 1 if links else 0.6 if judged[0].tag == "a" or judged[0].get("onclick") else 0.15
        # Links to partners lead to a different site each.
        hosts = {urlsplit(link).hostname for link in links} - {host}
        return Repeat(rows, anchors, score * (0.3 if len(hosts) > max(3, len(links) / 2) else 1), facts, otherness)

    def _link(self, anchor: Element) -> str | None:
        href = next(filter(None, map(anchor.get, LINK_ATTRIBUTES[:-1])), "#")
        return None if href.startswith("#") and href[1:2] not in ("/", "!") else self.document.link(href)

    def _facts(self, row: Element, anchor: Element) -> float:
        cells = [own_text(element) for element in islice(holders(row), 40) if element.tag != "a"]
        if (beside := row.getnext()) is not None and beside.tag != row.tag:
            cells.append(visible_text(beside))
        cells = [cell.strip("[]()（）【】 ") for cell in cells if cell != _text(anchor) and len(cell) < 80]
        is_dated = any(
            is_date(cell) or DATE.search(cell) or re.fullmatch(r"20\d\d[-./]\d\d?|1[0-2]-\d\d", cell) for cell in cells
        )
        parts = [part.strip() for cell in cells for part in re.split(r"[|｜·]", cell)]
        return is_dated + any(test(part) for part in parts if part for test in self.fact_tests)

    def _standing(self, row: Element) -> float:
        """Less than 1 in a menu, a footer, a side column or a hidden panel."""
        whole, standing = self.size(self.document.root), 1.0
        for element in (row, *row.iterancestors()):
            is_header = element.tag == "header" or re.search(
                r"(?:^|\s)(?:header|head|top-?bar)(?:\s|$)", element.get("class", "")
            )
            if is_hidden(element):
                standing *= 0.2
            elif (
                (is_furniture(element) or is_header)
                and element.tag not in ("body", "html")
                and self.size(element) < 0.85 * whole
            ):
                standing = min(standing, 0.15)
        return standing

    def _paged(self, rows: list[Element]) -> float:
        above = set(rows[0].iterancestors())
        shared = next((element for element in self.near_pager if element in above), None)
        if shared is None or len(rows) > _MAX_ROWS_JUDGED:
            return 1
        return 1 + 1.5 * min(1.0, sum(map(self.size, rows)) / max(self.size(shared), 1))


def _heading(row: Element) -> str:
    """The title of a row whose link says only "Details", or nothing."""
    marked = (e for e in islice(holders(row), 20) if e.tag != "a" and _is_titled(e))
    first = next(marked, None)
    first = next((e for e in islice(holders(row), 5) if size(own_text(e)) > 5), None) if first is None else first
    return "" if first is None else visible_text(first)


def _likeness(rows: list[Element]) -> float:
    """Near 1 for rows from one template, and little for the sections of a page, which only share a tag."""
    shapes = [{(e.tag, *named_steps(e)[:1]) for e in islice(row.iter(etree.Element), 150)} for row in rows]
    overlaps = sorted(len(one & other) / len(one | other) for one, other in pairwise(shapes))
    is_crowded = sorted(len(_anchors(row)) for row in rows)[len(rows) // 2] > 25
    return min(1.0, 2 * overlaps[len(overlaps) // 2]) ** 2 * (0.3 if is_crowded else 1)


def _is_titled(anchor: Element) -> bool:
    around = [anchor, *list(anchor.iterancestors())[:2], *list(anchor.iterdescendants(etree.Element))[:10]]
    return any(e.tag in HEADINGS or _TITLE_NAME.search(e.get("class", "")) for e in around)


def _share(test: Callable[[str], object], texts: list[str]) -> float:
    return sum(bool(test(text)) for text in texts) / max(len(texts), 1)
