"""What a kind must say for its records to be imported and exported."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from records.dates import read_date
from records.kinds import Raw

MOST = 0.55


@dataclass(frozen=True)
class Target:
    """Something that a column can hold, and how to recognise it.

    The patterns are matched against the header in lower case, without spaces, punctuation or a bracketed remark.
    """

    name: str
    label: str | Promise
    # Whole headers that mean this.
    names: str = ""
    # Parts of a header that suggest it. The cells must then bear it out.
    hints: str = ""
    # Parts of a header that rule out all but `names`.
    never: str = ""
    # Whether a cell looks like one.
    fits: Callable[[str], object] | None = None
    # The share of fitting cells that is evidence enough under any header. 0: the header must agree.
    telling: float = 0
    # Whether cells that do not fit outweigh the header.
    strict: bool = False
    # Whether the text is also kept as a further field, because the kind's fields take only part of it.
    kept: bool = False
    # Another target that makes this one needless, so that its column is only a further field.
    unless: str = ""
    # The model's columns that a readable cell fills. The summary counts the cells that fill none.
    fills: tuple[str, ...] = ()
    # Whether a cell says that there is no value, and so is read rightly by filling none.
    declines: Callable[[str], object] = lambda cell: False


@dataclass(frozen=True, eq=False)
class Layout:
    # The model's own columns, in the order of the export.
    exported: tuple[str, ...]
    # What a table's columns can hold, beyond `SHARED`. The title comes first.
    targets: tuple[Target, ...]
    # Turns those targets that are not fields of the kind into fields, in place. It is also given each one's header.
    assemble: Callable[[Raw, Mapping[str, str]], None] = lambda raw, headers: None
    # Whether the text comes from private people, so that their numbers are masked.
    private: bool = False
    # Exported columns that hold a list of objects, with their keys. Flat formats leave them out.
    nested: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The columns of a .tsv export, where these are not all of them.
    tsv: tuple[str, ...] = ()

    @property
    def all_targets(self) -> tuple[Target, ...]:
        return (*self.targets, *SHARED)


_LINK = re.compile(r"(?:https?://|//|www\.)[^\s/]+\.?[^\s]*", re.IGNORECASE)
_NO_RECORD = re.compile(
    r"\.(?:png|jpe?g|gif|webp|svg|ico)(?:$|[?!@])|/(?:compan(?:y|ies)|gongsir?|cmp|corp|member|users?)/[^/]*/?$"
    r"|/co\w+\.html$(?<=\d\.html)|//compan(?:y|ies)\.",
    re.IGNORECASE,
)
_SOME_TIME = datetime(2024, 12, 31, tzinfo=UTC)
NUMERIC_DATE = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d(?<=/\d\d))(?![\d/])")


def is_link(cell: str) -> bool:
    return bool(_LINK.fullmatch(cell))


def is_date(cell: str) -> bool:
    # A bare number or 10-15 could be a date, but is more often an id or a range.
    if len(cell) > 40 or (re.fullmatch(r"[\d.]+|[1-9]\d?-\d\d?", cell) and cell.count(".") != 2):
        return False
    return bool(NUMERIC_DATE.match(cell) or read_date(cell, _SOME_TIME))


def is_prose(cell: str) -> bool:
    return (
        len(cell) >= 50
        and not cell.startswith(("{", "[{"))
        and bool(re.search(r"[。；：！？]|[a-z][.:;] |\d[.、]", cell))
    )


def is_headline(cell: str) -> bool:
    return 6 <= len(cell) <= 120 and "\n" not in cell and not is_prose(cell) and not is_date(cell) and _has_words(cell)


def _has_words(cell: str) -> bool:
    return bool(re.search(r"[\u4e00-\u9fff]{4}|[a-z] [a-zA-Z]", cell))


WHEN = "(?:时间|日期|time|date|datetime|at|on|day)"
_CRAWLED = "采集|抓取|爬取|当前|入库|获取|导出|crawl|scrap|fetch|collect|spider|extract|retriev"
SHARED = (
    Target(
        "url",
        _("address of the page"),
        names="(?:职位|岗位|招聘|工作|标题|详情|详情页|信件|新闻|文章|原文|帖子|job|position|detail|post|article|letter)*"
        "(?:链接|连接|网址|url|link|href)(?:地址)?",
        hints="链接|网址|url|link|href",
        never="公司|企业|图|头像|官网|附件|列表|搜索|company|employer|corp|brand|logo|image|img|avatar|website|search|author",
        fits=lambda cell: is_link(cell) and not _NO_RECORD.search(cell),
        telling=MOST,
        strict=True,
    ),
    Target(
        "as_of",
        _("time of the crawl"),
        names=f"(?:数据)?(?:{_CRAWLED})(?:e|ed|ing|ion)?{WHEN}|(?:date)?(?:{_CRAWLED})e?d|asof",
        never="发布|更新|创建|[答回]复|publi|post|creat|updat|modif|repl",
        # No site dates its pages to the millisecond.
        fits=lambda cell: re.fullmatch(r"[\d-]{10} [\d:]{8}\.\d{3,6}(?<!\.000)", cell),
        telling=MOST,
    ),
    Target(
        "published_at",
        _("date published"),
        names=f"(?:职位|岗位|job)?(?:首?发布|发表|发帖|来信|写信|提交|留言|publish|published|pub|post|posted|posting|issue"
        f"|release|create|created){WHEN}|date(?:posted|published)?|posted|published|发布于|日期",
        hints="时间|日期|发布|更新|time|date|publish|posted|created|updated",
        never=f"{_CRAWLED}|截止|结束|过期|有效|成立|注册|[答回]复|办[结理]|反馈|工作|上班|到岗|活跃|登录|出生"
        "|expir|^end|deadline|clos|valid|found|repl|answer|work|start|login",
        fits=is_date,
        telling=MOST,
        strict=True,
        fills=("published_at",),
    ),
)
