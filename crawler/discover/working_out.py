"""From one page to a first recipe, which a few of the pages that it links to then complete."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from crawler.discover import budget
from crawler.discover.columns import spread, target_of
from crawler.discover.data_lists import find_data_list, find_script_list
from crawler.discover.details import detail_rules
from crawler.discover.html_lists import list_rules
from crawler.discover.naming import matches
from crawler.discover.pager import find_pager, find_paging
from crawler.discover.repeats import Repeat, find_repeat
from crawler.extract.article import is_marked_as_article, read_article
from crawler.extract.blocks import wall_on
from crawler.extract.document import Document, Element
from crawler.extract.feeds import is_sitemap, read_feed
from crawler.extract.headline import squeeze
from crawler.extract.markup import said, things
from crawler.extract.prose import link_size, size
from crawler.extract.text import visible_text
from crawler.faults import Fault, Reason
from records.errors import UserError
from records.kinds import Kind

Data = dict[str, Any]
_NO_RESULTS = re.compile(
    r"[没未]有?(?:找到|搜索?到|符合)|暂无(?:数据|职位|相关|记录|信息|结果)"
    r"|no (?:results|jobs|matches|open)|\b0 results",
    re.IGNORECASE,
)


class NothingFound(UserError):
    """The page was read, and shows no records."""

    def __init__(self, why: str, *, is_shell: bool = False) -> None:
        super().__init__(why)
        self.is_shell = is_shell


@dataclass
class Guess:
    """Part of a recipe, and what its user should know."""

    data: Data
    notes: list[str] = field(default_factory=list)


@budget.limited()
def work_out(document: Document, url: str, kind: Kind, *, is_rendered: bool = False, example: str = "") -> Guess:
    """Raises NothingFound, or Fault for a wall. `example` is the title of one of the records."""
    if feed := read_feed(document, kind.text_field):
        if not any(feed):
            raise NothingFound(_("This feed or sitemap has no entries."))
        notes = [] if feed[0] else [_("This is an index of sitemaps. The crawl reads each of them.")]
        return Guess({"start": [url]} | (_section(document, kind, [row.link or "" for row in feed[0]])), notes)
    rules = _html_rules(document, kind, example) if document.format == "html" else _data_rules(document, kind)
    if rules is None:
        fields = detail_rules(kind, [document], [{}])
        data = {"start": [url], "list": {"item": "/*", "link": {"value": document.url}}, "detail": {"fields": fields}}
        return Guess(data, [_("This is the page of one record. To follow a site, give the page that lists them.")])
    rows = matches(rules["item"], document) if document.format == "html" and "script" not in rules else []
    paging = find_paging(document, url, rows, is_rendered=is_rendered)
    guess = Guess({"start": paging.start, "list": paging.rules | rules})
    if paging.needs_browser:
        guess.notes.append(
            _("Only the first page is read: a script turns the pages. Try it with “Use a browser” (render = true).")
        )
    if "link" not in rules:
        guess.notes.append(_("The rows have no links, so only what the list shows is collected."))
    return guess


def other_addresses(document: Document) -> list[str]:
    """Where a page that shows no records may keep them."""
    if document.format != "html":
        return []
    refresh = [
        m[1]
        for c in document.root.xpath("//meta[@http-equiv]/@content")
        if (m := re.search(r"(?i)url=['\"]?([^'\"]+)", c))
    ]
    feeds = (
        "//link[@rel='alternate'][contains(@type, 'rss') or contains(@type, 'atom') or contains(@type, 'feed')]/@href"
    )
    hrefs = [*refresh, *document.root.xpath(feeds)[:1], *document.root.xpath("//iframe/@src | //frame/@src")[:3]]
    return [url for href in hrefs if (url := document.link(href)) and url != document.url]


def _data_rules(document: Document, kind: Kind) -> Data:
    if found := find_data_list(document, kind):
        return found.rules
    _check_for_wall(document)
    raise NothingFound(_("This reply holds no list of records with titles."))


def _html_rules(document: Document, kind: Kind, example: str) -> Data | None:
    """None for the page of one record."""
    postings = things(document, "JobPosting")
    if not example and len({said(posting, "title", "name") for posting in postings if "description" in posting}) == 1:
        return None
    pager = find_pager(document)
    repeat = find_repeat(document, kind, pager[0] if pager else None, example)
    scripted = None if example and repeat else find_script_list(document, kind)
    if scripted and repeat:
        shown = {squeeze(visible_text(anchor))[:8] for anchor in repeat.anchors}
        are_shown = sum(squeeze(title)[:8] in shown for title in scripted.titles) > len(scripted.titles) / 2
        if are_shown or (repeat.facts >= 0.5 and len(repeat.rows) >= len(scripted.titles) / 2):
            scripted = None
    if (
        not example
        and len(postings) < 2
        and _is_one_record(document, kind, repeat, pager is not None, scripted.titles if scripted else None)
    ):
        return None
    if scripted:
        return scripted.rules
    # A page of no results still offers other links.
    if repeat and (example or pager or repeat.facts >= 0.5 or not _NO_RESULTS.search(visible_text(document.root))):
        return list_rules(document, kind, repeat)
    if postings and not example:
        return None
    raise _why_nothing(document)


def _is_one_record(
    document: Document, kind: Kind, repeat: Repeat | None, is_paged: bool, scripted: list[str] | None
) -> bool:
    """An article has lists beside it, and a list may have a paragraph above it: this weighs one against the other."""
    if not (article := read_article(document)) or not article.title:
        return False
    listed = [line for row in (repeat.rows[:200] if repeat else ()) for line in visible_text(row).splitlines()]
    known = set(listed)
    lines = [line for line in article.text.splitlines() if line not in known and size(line) > 20]
    text = sum(map(size, lines))
    if _NO_RESULTS.search(article.text[:200]) and text < 400 and not article.date:
        return False
    is_marked = is_marked_as_article(document)
    if repeat and not (is_marked or article.date) and article.main is not None and link_size(article.main) > text / 2:
        return False  # A front page, whose prose is its teasers
    if repeat and not is_marked and (fits := target_of(kind, "title").fits) and not fits(article.title):
        titles = [visible_text(anchor).partition("\n")[0] for anchor in spread(repeat.anchors, 12)]
        if sum(bool(fits(title)) for title in titles) > len(titles) / 2 and not article.date:
            return False  # "Open roles", a paragraph about the company, then the roles
    has_headline = article.headline is not None and size(article.title) >= 15 and article.title not in known
    if repeat and has_headline and _is_thread(article.main, repeat):
        return True
    weight = text * (3 if has_headline else 1) * (2 if article.date else 1) * (4 if is_marked else 1)
    rival = sum(map(size, scripted or listed)) * (2.0 if is_paged else 1.0)
    if repeat and not scripted:
        rival *= (1 if repeat.facts >= 0.5 else 0.4) * (1 if repeat.anchors[0].tag == "a" else 0.2)
    return weight > max(rival, 250) or (has_headline and is_marked and bool(article.date) and not is_paged)


def _is_thread(main: Element | None, repeat: Repeat) -> bool:
    """The text is in one of the rows, and their links are floor numbers or buttons, not titles."""
    is_inside = main is not None and not set(repeat.rows).isdisjoint([main, *main.iterancestors()])
    has_titles = sum(size(visible_text(link)) > 20 for link in repeat.anchors[:50]) > len(repeat.anchors[:50]) / 2
    return is_inside and not (has_titles and repeat.anchors[0].tag == "a")


def _why_nothing(document: Document) -> NothingFound:
    _check_for_wall(document)
    text = visible_text(document.root)
    if _NO_RESULTS.search(text):
        return NothingFound(_("This page says that it has no results. Give a page that shows some."))
    mounts = document.root.xpath("//body//*[self::ul or self::tbody or self::div[@id]][not(normalize-space())]")
    if document.root.find(".//script") is not None and (len(text) < 200 or mounts):
        why = _("This page is empty until its scripts have run. Read it in a browser (render = true).")
        return NothingFound(why, is_shell=True)
    return NothingFound(_("Nothing on this page repeats like a list of records, and it holds no article."))


def _check_for_wall(document: Document) -> None:
    if wall := wall_on(document, redirected=False):
        raise Fault(Reason(wall))


def _section(document: Document, kind: Kind, links: list[str]) -> Data:
    """A sitemap lists a site's every page. Where one folder is plainly this kind's, the rest is left out."""
    folders = Counter(parts[1] for link in links if len(parts := urlsplit(link).path.rstrip("/").split("/")) > 2)
    own = [folder for folder in folders if kind.signs and re.search(kind.signs, folder, re.IGNORECASE)]
    if is_sitemap(document) and own and sum(folders[folder] for folder in own) < len(links):
        return {"follow": {"detail": [f"/{re.escape(folder)}/." for folder in own[:5]]}}
    return {}
