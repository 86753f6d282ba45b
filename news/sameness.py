"""When two articles are one story, syndicated. docs/duplicates.md gives the rules and the reasons for them."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from records.folding.rules import TITLE_LENGTH, Reason, Sameness, Sketch, plain

SHARED_UNDER_ONE_TITLE = 0.8
SHARED_WHEN_RETITLED = 0.7
SHARED_FIGURES = 0.8
TELLING_TITLE = 10
_LABEL = re.compile(r"^\W*(?:转载|转发|快讯|独家|breaking|updated?|exclusive)\W+|\((?:组?图|全文|视频)\)")
# A site's name after the headline.
_SITE = re.compile(r"(?<=.{6})(?:\s*[_|]|\s[-–—]\s|--|——(?=.{1,8}网$))[^\d]{2,24}$")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|\d+")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


class Traits(NamedTuple):
    title: str
    published_at: datetime | None


def describe(row: Mapping[str, Any], little_text: str | None) -> tuple[str, Traits] | None:
    title = _LABEL.sub("", plain(row["title"][:TITLE_LENGTH]))
    if little_text is None:
        return "", Traits(" ".join(_WORD.findall(_SITE.sub("", title))), row["published_at"])
    words = _WORD.findall(title)
    if len(words) < TELLING_TITLE:
        return None
    return f"{' '.join(words)}\n{little_text}", Traits(" ".join(words), row["published_at"])


def judge(one: Sketch, other: Sketch) -> Reason | None:
    mine, theirs = one.traits, other.traits
    if one.has_little_text:
        # 国务院总理主持召开国务院常务会议 heads a new story every week.
        dated = mine.published_at and theirs.published_at
        return Reason.DETAILS if dated and abs(mine.published_at - theirs.published_at) <= timedelta(days=1) else None
    shared = one.overlap(other)
    if mine.title == theirs.title:
        is_close = shared.of_shorter >= SHARED_UNDER_ONE_TITLE and shared.of_both >= 0.3
        reason = Reason.TEXT if shared.of_both >= 0.9 else Reason.OVERLAP
    else:
        is_close = shared.of_both >= SHARED_WHEN_RETITLED and not _differ_in_a_detail(one, other)
        reason = Reason.RETITLED
    return reason if is_close and _share_figures(one.text, other.text) else None


def _differ_in_a_detail(one: Sketch, other: Sketch) -> bool:
    """Whether the headlines fill one form for two subjects: another number, or a name that the other text lacks."""
    mine, theirs = _figures(one.traits.title), _figures(other.traits.title)
    if mine - theirs and theirs - mine:
        return True
    return _has_own_subject(one, other) and _has_own_subject(other, one)


def _has_own_subject(one: Sketch, other: Sketch) -> bool:
    words, mine, theirs = one.traits.title.split(), plain(one.text), plain(other.text)
    phrases = {
        word if word.isascii() else word + following for word, following in zip(words, [*words[1:], ""], strict=True)
    }
    return any(phrase in mine and phrase not in theirs for phrase in phrases)


def _share_figures(one: str, other: str) -> bool:
    """Daily bulletins repeat every word and change only the numbers, which fingerprints leave out."""
    mine, theirs = _figures(one), _figures(other)
    return len(mine & theirs) >= SHARED_FIGURES * min(len(mine), len(theirs))


@lru_cache(256)
def _figures(text: str) -> frozenset[str]:
    return frozenset(map(plain, _FIGURE.findall(text)))


SAMENESS = Sameness(("title", "published_at"), describe, judge, by_text=True)
