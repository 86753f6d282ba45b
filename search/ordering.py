"""Puts matches in order.

An order is a few tiers, each sorted by a key that no two entries share. Nothing is scored, so both engines give the
same order, and pages neither repeat nor skip a record however deep they go.
"""

from collections.abc import Iterator
from dataclasses import replace

from search.clauses import Clause, Not, Phrase, Prefix, all_of, any_of
from search.engines import Index
from search.fields import GROUP_MASK, sort_field, text_field
from search.filtering import clause_of, in_currency
from search.query import ALL_TEXT, Query, Term
from search.selection import Selection


def page_of(index: Index, selection: Selection, offset: int, size: int) -> list[int]:
    groups: list[int] = []
    for clause, key in _tiers(selection):
        total, keys = index.top(clause, key, size - len(groups), offset=offset)
        groups += [key & GROUP_MASK for key in keys]
        offset = max(0, offset - total)
        if len(groups) == size:
            break
    return groups


def _tiers(selection: Selection) -> Iterator[tuple[Clause, str]]:
    sorts, matches = selection.kind.searchable.sorts, clause_of(selection)
    sort = next(sort for sort in sorts if sort.name == selection.sort)
    key = sort_field(sort)
    if sort.is_money:
        yield all_of(matches, in_currency(selection)), key
        yield all_of(matches, Not(in_currency(selection))), sort_field(sorts[0])
    elif sort is sorts[0]:
        yield from ((clause, key) for clause in _by_title(selection, matches))
    else:
        yield matches, key


def _by_title(selection: Selection, matches: Clause) -> Iterator[Clause]:
    """Matches with all the words in their title, then with some, then the others."""
    title = text_field(selection.kind.searchable.texts[0].column)
    in_title, others = [], []
    for terms in selection.parsed.demands:
        if found := [_in(title, term) for term in terms if term.field == ALL_TEXT and not term.excluded]:
            in_title.append(any_of(*found))
        else:
            others.append(terms)
    if not in_title:
        yield matches
        return
    # What the title has, the text has too, so this tier is found without reading the long lists of the text.
    yield all_of(*in_title, clause_of(replace(selection, parsed=Query(tuple(others)))))
    if len(in_title) > 1:
        yield all_of(matches, any_of(*in_title), Not(all_of(*in_title)))
    yield all_of(matches, *map(Not, in_title))


def _in(field: str, term: Term) -> Phrase | Prefix:
    return replace(term.found_by, field=field)
