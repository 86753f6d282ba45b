"""When two postings are one job. docs/duplicates.md gives the rules and the reasons for them."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from jobs.titles import Company, reduce_company, reduce_title
from records.folding.rules import TITLE_LENGTH, Reason, Sameness, Sketch, plain

SHARED_UNDER_ONE_TITLE = 0.75
# A firm's blurb alone, under the same title, is contained in every one of its postings.
LEAST_OF_BOTH = 0.3
SHARED_WHEN_RETITLED = 0.7
# With no company and no text, a title must be long enough to name the employer, and the posts close in time.
TELLING_TITLE = 8
CROSS_POSTING_TIME = timedelta(days=30)
_DETAILS = (
    "salary_currency", "salary_period", "salary_min", "salary_max", "salary_months", "district", "experience_min",
    "experience_max",
)  # fmt: skip


class Traits(NamedTuple):
    title: str
    code: str
    company: Company | None
    # Only where nothing else backs the title.
    posted_at: datetime | None


def describe(row: Mapping[str, Any], little_text: str | None) -> tuple[str, Traits] | None:
    title = reduce_title(row["title"][:TITLE_LENGTH], row["city"])
    company = reduce_company(row["company"][:TITLE_LENGTH]) if row["company"] else None
    # Two provinces both give no city, and are not one place.
    place = row["city"] or plain(row["raw"].get("location", "")[:TITLE_LENGTH])
    block = f"{place}\n{_stem(company)}\n{title.role}"
    if little_text is None:
        return block, Traits(title.words, title.code, company, None)
    details = [float(value) if isinstance(value, int) else value for value in map(row.__getitem__, _DETAILS)]
    if company:
        return f"{block}\n{title.words}\n{little_text}\n{details}", Traits(title.words, title.code, company, None)
    if title.role.count(" ") + 1 < TELLING_TITLE:
        return None
    return f"{block}\n{little_text}\n{details}", Traits(title.words, title.code, None, row["published_at"])


def judge(one: Sketch, other: Sketch) -> Reason | None:
    mine, theirs = one.traits, other.traits
    if mine.company != theirs.company and not _is_one_company(mine.company, theirs.company):
        return None
    if one.has_little_text:
        if mine.code and theirs.code and mine.code != theirs.code:
            return None
        apart = mine.posted_at and theirs.posted_at and abs(mine.posted_at - theirs.posted_at) > CROSS_POSTING_TIME
        return None if apart else Reason.DETAILS
    shared = one.overlap(other)
    if mine.title != theirs.title:
        return Reason.RETITLED if shared.of_both >= SHARED_WHEN_RETITLED else None
    if shared.of_both >= 0.9:
        return Reason.TEXT
    return Reason.OVERLAP if shared.of_shorter >= SHARED_UNDER_ONE_TITLE and shared.of_both >= LEAST_OF_BOTH else None


def _stem(company: Company | None) -> str:
    """What the long and short forms of a name share: two Chinese characters, or a word."""
    if not company:
        return ""
    first, second, *_ = company.words.split(" ")
    return first + second if len(first) == 1 else first


def _is_one_company(one: Company, other: Company) -> bool:
    # 北京银行 is not 上海银行.
    if one.place and other.place and one.place != other.place:
        return False
    return one.words.startswith(other.words) or other.words.startswith(one.words)


SAMENESS = Sameness(("title", "company", "city", "published_at", "raw", *_DETAILS), describe, judge)
