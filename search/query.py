"""The query language: every word must match; `-word`, `a OR b`, `"a phrase"`, `company:腾讯`.

Whatever is typed means something: a stray quote, minus or OR is passed over, as a person would.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from search.analysis import matching
from search.clauses import Clause, Not, Phrase, Prefix, all_of, any_of

# The field that holds all of a record's texts.
ALL_TEXT = "text"
MAX_LENGTH = 1000
MAX_TERMS = 64

_QUOTES = '"“”＂「」'
_BREAKS = r"\s,，、;；"


class TooLong(ValueError):
    """More than `MAX_LENGTH` characters or `MAX_TERMS` terms, or one word that often."""


@dataclass(frozen=True)
class Term:
    text: str
    field: str
    excluded: bool
    found_by: Phrase | Prefix

    @property
    def clause(self) -> Clause:
        return Not(self.found_by) if self.excluded else self.found_by


@dataclass(frozen=True)
class Query:
    # Each must hold, through any one of its terms.
    demands: tuple[tuple[Term, ...], ...] = ()

    @property
    def clause(self) -> Clause:
        return all_of(*(any_of(*(term.clause for term in terms)) for terms in self.demands))

    @property
    def wanted(self) -> list[Term]:
        return [term for terms in self.demands for term in terms if not term.excluded]


def parse(text: str, fields: Mapping[str, str]) -> Query:
    """`fields` gives the field that each prefix, in lower case, stands for."""
    if len(text) > MAX_LENGTH:
        raise TooLong
    demands: list[list[Term]] = []
    joined = False
    for term in _scan(text, fields):
        if term and joined:
            demands[-1].append(term)
        elif term:
            demands.append([term])
        joined = term is None and bool(demands)
    # An engine goes through a word's records once for each time that a phrase holds it.
    phrases = (term.found_by for terms in demands for term in terms if isinstance(term.found_by, Phrase))
    repeats = Counter(token for phrase in phrases for token in phrase.tokens)
    if max([sum(map(len, demands)), *repeats.values()]) > MAX_TERMS:
        raise TooLong
    return Query(tuple(map(tuple, demands)))


def _scan(text: str, fields: Mapping[str, str]) -> Iterator[Term | None]:
    """The terms, with None for each OR."""
    prefixes = "|".join(map(re.escape, fields)) or "(?!)"
    pattern = (
        rf"([-－])?(?:(?ai:({prefixes}))[:：]\s*)?"
        rf"(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]?|([^{_BREAKS}{_QUOTES}]+))"
    )
    for match in re.finditer(pattern, text):
        minus, prefix, phrase, word = match.groups()
        field, words = fields[prefix.lower()] if prefix else ALL_TEXT, phrase or word or ""
        if match[0] in ("OR", "ＯＲ", "|"):
            yield None
        elif match[0] != "AND" and (clause := matching(field, words)):
            yield Term(words, field, bool(minus), clause)
