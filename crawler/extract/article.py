"""An article's or a post's headline, date and text, from the look of its page."""

import re
from dataclasses import dataclass

from crawler.extract.document import Document, Element
from crawler.extract.headline import find_headline, heading_before, squeeze
from crawler.extract.markup import said, things
from crawler.extract.prose import find_main, main_lines, size
from crawler.extract.text import visible_text

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_TIME = r"\d\d?[:：]\d\d(?:[:：]\d\d)?"
DATE = re.compile(
    rf"(?<!\d)(?:19|20)\d\d ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?: ?日)?(?:[ T-]?{_TIME}|(?!\d))"
    rf"|{_MONTH} +\d\d? {_TIME} \d{{4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|(?<!\d)\d\d? {_MONTH},? \d{{4}}"
)
_DATE_LABEL = r"发布(?:时间|日期|于)|发表(?:时间|于)|发稿时间|发信站|\b(?:published|posted)\b"
_LABELLED = re.compile(rf"(?:{_DATE_LABEL}).{{0,20}}?({DATE.pattern})", re.IGNORECASE)
_DATE_IN_ADDRESS = re.compile(r"[/t](20\d\d)[-/]?(0[1-9]|1[0-2])[-/]?([0-2]\d|3[01])[/_]")
_DATE_IN_SCRIPT = re.compile(
    r"""(?:pub(?:lish)?_?(?:[Dd]ate|[Tt]ime)|datePublished)["']?\s*[:=]\s*["'](20[^"']{6,40})["']"""
)
_DATE_NAMES = (
    "datepublished", "article:published_time", "og:article:published_time", "og:published_time", "firstpublishedtime",
    "pubdate", "publishdate", "publish_date", "publish-date", "og:release_date", "dc.date.issued", "dcterms.issued",
    "dc.date", "parsely-pub-date",
)  # fmt: skip
_ARTICLES = ("NewsArticle", "Article", "BlogPosting", "ReportageNewsArticle", "DiscussionForumPosting")
_BYLINE = re.compile(
    r"^\W*(?:(?:文章|信息|稿件)?来源|作者|(?:发布)?(?:时间|日期)|浏览|点击|阅读|访问量|字号|字体|分享|打印|当前位置|您的位置)"
    r"(?:次数|量|数|到|大小)?\s*(?:[:：】]|$)"
)
_SIGN_OFF = re.compile(
    r"\W*(?:责任编辑|责编|[上下]一[篇条]|分享到|扫一扫在"
    r"|(?:编辑|打印|关闭|返回顶部|纠错)(?:本页|窗口)?(?:\W|$))"
)
_NOT_A_RECORD = re.compile(
    r"\b(?:40[0134]|50[0234])\b|not found|forbidden|access denied|\berror\b|unavailable|captcha|just a moment|are you a"
    r"|\b(?:sign|log) ?in\b|verif|no longer|loading|验证|登录|不存在|找不到|未找到|出错|错误|已删除"
    r"|被删除|已下线|提示信息|系统提示|维护中|拒绝|频繁|加载中|跳转",
    re.IGNORECASE,
)


@dataclass
class Article:
    title: str
    date: str
    text: str
    headline: Element | None
    main: Element | None


def read_article(document: Document) -> Article | None:
    """None for a page that holds no article: an error, a challenge, an empty frame."""
    # Lists link to PDF and Office files as they do to pages.
    if document.text.startswith("%PDF") or "\0\0" in document.text[:2000]:
        return None
    meta = _metadata(document)
    title, headline = find_headline(document.root, meta)
    main = find_main(document.root, headline)
    lines = main_lines(main) if main is not None else []
    around = visible_text(_common_ancestor(headline, main) if headline is not None else document.root).splitlines()
    at = _line_of(title, around)
    if headline is None and at is None and main is not None and not {"articletitle", "headline"} & meta.keys():
        opening = squeeze("".join(lines[:4]))
        if squeeze(title)[:12] not in opening or not title:
            headline = heading_before(main)
            # A tab with a long title is believed over a lesser heading, which may be the column's.
            headline = None if headline is None or (size(title) > 40 and headline.tag != "h1") else headline
            title = title if headline is None else visible_text(headline)
            at = _line_of(title, around)
    head, lines = _split_head(lines, title)
    lines = _without_sign_off(lines)
    date = _date(document, meta, head + _near_headline(around, at, lines), around)
    text = "\n".join(lines)
    if not (title or (date and text)) or (not date and size(text) < (40 if headline is not None else 200)):
        return None
    if not date and size(text) < 600 and _NOT_A_RECORD.search(f"{title} {text if size(text) < 200 else ''}"):
        return None
    return Article(title, date, text, headline, main)


def is_marked_as_article(document: Document) -> bool:
    meta = _metadata(document)
    return meta.get("og:type") == "article" or not meta.keys().isdisjoint(["articletitle", "headline", *_DATE_NAMES])


def _metadata(document: Document) -> dict[str, str]:
    meta: dict[str, str] = {}
    for article in things(document, *_ARTICLES)[:1]:
        meta = {name.lower(): text for name in ("headline", "datePublished") if (text := said(article, name))}
    for tag in document.root.iter("meta"):
        name, content = tag.get("property") or tag.get("name") or tag.get("itemprop"), tag.get("content", "").strip()
        if name and content:
            meta.setdefault(name.lower(), content[:600])
    return meta


def _common_ancestor(headline: Element, main: Element | None) -> Element:
    above = [headline, *headline.iterancestors()]
    shared = set() if main is None else {main, *main.iterancestors()}
    return next((element for element in above if element in shared), above[-1])


def _line_of(title: str, lines: list[str]) -> int | None:
    key = squeeze(title)
    return next((n for n, line in enumerate(lines) if len(line) < 2 * len(title) and squeeze(line) == key), None)


def _split_head(lines: list[str], title: str) -> tuple[list[str], list[str]]:
    """The text's element often starts with the headline and the dateline."""
    at = _line_of(title, lines[:8])
    start = at + 1 if at is not None and all(len(line) < 80 for line in lines[:at]) else 0
    for number, line in enumerate(lines[start : start + 6], start):
        if len(line) > 120 or line.endswith("。"):
            break
        # Further down, "时间：" is more likely the time of an event that the text announces.
        is_dateline = DATE.search(line) and (DATE.match(line) or _LABELLED.search(line) or "来源" in line)
        if (number == start and _BYLINE.match(line) and (start or "来源" in line)) or (
            is_dateline and (number == start or (at is not None and number <= at + 3)) and _is_mostly_date(line)
        ):
            start = number + 1
    return lines[:start], lines[start:]


def _without_sign_off(lines: list[str]) -> list[str]:
    end = len(lines)
    for number in range(end - 1, 0, -1):
        if len(lines[number]) < 80 and _SIGN_OFF.match(lines[number]):
            end = number
        elif len(lines[number]) > 20 or number < end - 3:
            break
    return lines[:end]


def _is_mostly_date(line: str) -> bool:
    return not re.search(r"[，,]\s*\D", line) or len(DATE.sub("", line)) < 25


def _near_headline(around: list[str], at: int | None, text: list[str]) -> list[str]:
    """The lines between the headline and the text, then those just above the headline."""
    start = around.index(text[0]) if text and text[0] in around else None
    if at is None:
        return around[max(0, start - 4) : start][::-1] if start else []
    end = start if start is not None and start > at else at + 8
    return around[at + 1 : min(end, at + 40)] + around[max(0, at - 2) : at]


def _date(document: Document, meta: dict[str, str], near: list[str], around: list[str]) -> str:
    labelled = _search(_LABELLED, near)
    shown = labelled or _search(DATE, near)
    for name in _DATE_NAMES:
        if stated := DATE.search(meta.get(name, "")):
            # A dateline often adds the hour to a date that the metadata gives bare.
            day, seen = ([int(n) for n in re.findall(r"\d+", text)] for text in (stated[0], shown))
            # Some software puts there the time at which it last rebuilt the page.
            is_overruled = labelled and not re.search(r"(?:Z|[+-]\d\d:?\d\d)$", meta[name])
            return shown if day == seen[:3] or is_overruled else meta[name]
    if shown := shown or _search(_LABELLED, around):
        return shown
    # Several would be those of other articles.
    if len(scripted := set(_DATE_IN_SCRIPT.findall(document.text))) == 1 and DATE.match(only := scripted.pop()):
        return only
    for time in document.root.iterfind(".//time[@datetime]"):
        return time.get("datetime")
    found = _DATE_IN_ADDRESS.search(document.url)
    return "-".join(found.groups()) if found else ""


def _search(pattern: re.Pattern[str], lines: list[str]) -> str:
    matches = (pattern.search(line) for line in lines if len(line) < 200)
    return next((match[pattern.groups] for match in matches if match), "")
