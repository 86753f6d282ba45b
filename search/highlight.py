"""Marks a query's words in a record's text. What these return is escaped HTML."""

import re
from functools import lru_cache
from html import escape
from itertools import islice

from search.analysis import UNSPACED, fold
from search.fields import text_field
from search.query import ALL_TEXT, Query

Span = tuple[int, int]

_LETTER = rf"[^\W_{UNSPACED}]"
_SIGN = r"(?<=[a-z])\+\+|(?<=[cfj])(?<![a-z0-9][cfj])#"
_PIECE = re.compile(rf"[{UNSPACED}]+|\.net(?![a-z])|{_LETTER}+(?:{_SIGN})?")
# A snippet is cut from around the first of these hits, so a long text costs no more than a short one.
_HITS_WEIGHED = 50
_LEAD = 20


def highlight(text: str | None, query: Query, column: str | None = None) -> str:
    """The whole text. With `column`, words that the query seeks in that column alone are marked too."""
    return _marked(text or "", _hits(text or "", query, column))


def snippet(text: str | None, query: Query, length: int = 160) -> str:
    """About `length` characters on one line, from where the most different words are found, or else from the start."""
    text = text or ""
    hits = _hits(text, query, None, _HITS_WEIGHED)

    def words_from(hit: Span) -> int:
        return len({text[start:end].lower() for start, end in hits if hit[0] <= start < hit[0] + length - _LEAD})

    first = max(hits, key=words_from)[0] if hits else 0
    start = max(0, min(first - _LEAD, len(text) - length))
    # A line's or a word's start reads better than its middle.
    start = max(text.rfind("\n", start, first) + 1, start and text.find(" ", start, first) + 1, start)
    end = start + length
    inside = [(low - start, min(high, end) - start) for low, high in hits if start <= low < end]
    marked = " ".join(_marked(text[start:end], inside).split())
    return f"{'…' if start else ''}{marked}{'…' if end < len(text) else ''}"


def _hits(text: str, query: Query, column: str | None, most: int | None = None) -> list[Span]:
    words = tuple(term.text for term in query.wanted if term.field in (ALL_TEXT, text_field(column or "")))
    if not (text and (pattern := _pattern(words))):
        return []
    return [match.span() for match in islice(pattern.finditer(fold(text)), most)]


@lru_cache(64)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str] | None:
    phrases = [_PIECE.findall(fold(word)) for word in sorted(words, key=len, reverse=True)]
    choices = [r"(?:[^\w\n]|_)*".join(map(_piece, pieces)) for pieces in phrases if pieces]
    return re.compile("|".join(choices)) if choices else None


def _piece(piece: str) -> str:
    """A Latin word matches only whole."""
    pattern = re.escape(piece)
    if re.match(_LETTER, piece):
        pattern += rf"(?<!{_LETTER}{pattern})"
    return pattern + rf"(?!{_LETTER}|{_SIGN})" if re.match(_LETTER, piece[-1]) else pattern


def _marked(text: str, hits: list[Span]) -> str:
    parts, done = [], 0
    for start, end in hits:
        parts += [escape(text[done:start]), "<mark>", escape(text[start:end]), "</mark>"]
        done = end
    return "".join([*parts, escape(text[done:])]).replace("</mark><mark>", "")
