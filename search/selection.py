"""What a reader asks for, read from the parameters that the pages, the API and the commands share."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from records.kinds import Kind
from records.searchable import Facet, Range
from search import query
from search.analysis import matching
from search.clauses import Clause, any_of
from search.errors import BadParameter
from search.fields import prefixes_of, text_field

PAGE_SIZE = 30
MAX_PAGE = 1_000_000
# Both bound a page's work: each value has a link that holds all the others, and each `with` is also tried without.
MAX_CHOICES = 500
MAX_REQUIRED = 20

Bounds = tuple[float | None, float | None]


@dataclass(frozen=True)
class Selection:
    kind: Kind
    q: str = ""
    parsed: query.Query = field(default_factory=query.Query)
    # The chosen values, by the facet's name.
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # A list facet's name and a value, each of which must hold. Choices cannot say "this tag and that one".
    required: tuple[tuple[str, str], ...] = ()
    # By the range's name. Days are as `date.toordinal` counts.
    bounds: Mapping[str, Bounds] = field(default_factory=dict)
    # None: the commonest.
    currency: str | None = None
    # What becomes of closed records: hide, include or only.
    closed: str = "hide"
    sort: str = "relevance"
    page: int = 1
    # Conditions that no parameter states, such as a reader's marks.
    extra: tuple[Clause, ...] = ()

    def narrowed(self, *clauses: Clause) -> Selection:
        return replace(self, extra=(*self.extra, *clauses))


def select(kind: Kind, parameters: Mapping[str, Any]) -> Selection:
    """From a QueryDict, or a mapping to values or lists of them. Blank and unknown parameters are passed over."""
    given = _as_lists(parameters)
    last = {name: values[-1] for name, values in given.items()}
    searchable = kind.searchable
    q = " ".join(given.get("q", []))
    bounds = {span.name: _bounds(span, last) for span in searchable.ranges}
    sorts = [sort.name for sort in searchable.sorts]
    return Selection(
        kind,
        q=q,
        parsed=_parse(kind, q),
        choices=_choices([facet for facet in searchable.facets if facet.name in given], given),
        required=_required(kind, given.get("with", [])),
        bounds={name: ends for name, ends in bounds.items() if ends != (None, None)},
        currency=_currency(last["currency"]) if "currency" in last else None,
        closed=_one_of("closed", last.get("closed", "hide"), ("hide", "include", "only")),
        sort=_one_of("sort", last.get("sort", sorts[0]), sorts),
        page=_page(last.get("page", "1")),
    )


def parameter_names(kind: Kind) -> list[str]:
    """Every parameter that `select` reads for this kind."""
    searchable = kind.searchable
    return [
        "q",
        *(facet.name for facet in searchable.facets),
        "with",
        *(name for span in searchable.ranges for name in span.parameters),
        *(["currency"] if searchable.currency else []),
        *(["closed"] if kind.closes else []),
        "sort",
        "page",
    ]


def mentions(phrases: Iterable[str], column: str | None = None) -> Clause:
    """Matches a record that has any of these, in one column that has a prefix of its own or else in any text."""
    name = text_field(column) if column else query.ALL_TEXT
    return any_of(*(clause for phrase in phrases if (clause := matching(name, phrase))))


def _as_lists(parameters: Mapping[str, Any]) -> dict[str, list[str]]:
    result = {}
    for name, value in parameters.lists() if isinstance(parameters, MultiValueDict) else parameters.items():
        values = value if isinstance(value, list | tuple) else [value]
        # A command line can hold half a surrogate pair, which neither engine takes.
        texts = [str(item).encode(errors="replace").decode().strip() for item in values if item is not None]
        if any(texts):
            result[name] = list(filter(None, texts))
    return result


def _parse(kind: Kind, q: str) -> query.Query:
    try:
        return query.parse(q, prefixes_of(kind))
    except query.TooLong:
        problem = _("A search can have up to %(length)d characters, and %(terms)d words or repeats of one.")
        raise BadParameter("q", problem % {"length": query.MAX_LENGTH, "terms": query.MAX_TERMS}) from None


def _choices(facets: list[Facet], given: Mapping[str, list[str]]) -> dict[str, tuple[str, ...]]:
    if sum(len(given[facet.name]) for facet in facets) > MAX_CHOICES:
        longest = max(facets, key=lambda facet: len(given[facet.name]))
        raise BadParameter(longest.name, _("Choose up to %(most)d values.") % {"most": MAX_CHOICES})
    return {facet.name: _chosen(facet, given[facet.name]) for facet in facets}


def _chosen(facet: Facet, values: list[str]) -> tuple[str, ...]:
    if facet.labels:
        # In an address typed by hand, the plus of `10+` arrives as a space.
        values = [f"{value}+" if f"{value}+" in facet.labels else value for value in values]
        values = [_one_of(facet.name, value, facet.labels) for value in values]
    return tuple(dict.fromkeys(values))


def _required(kind: Kind, texts: list[str]) -> tuple[tuple[str, str], ...]:
    names = [facet.name for facet in kind.searchable.facets if facet.many]
    pairs = tuple(dict.fromkeys(text.partition(":")[::2] for text in texts))
    if len(pairs) > MAX_REQUIRED or any(name not in names or not value for name, value in pairs):
        problem = _("Give up to %(most)d of these: %(forms)s.")
        raise BadParameter("with", problem % {"most": MAX_REQUIRED, "forms": ", ".join(f"{n}:VALUE" for n in names)})
    return pairs


def _one_of(name: str, value: str, allowed: Collection[str]) -> str:
    if value not in allowed:
        raise BadParameter(name, _("Choose from: %(values)s.") % {"values": ", ".join(allowed)})
    return value


def _bounds(span: Range, given: Mapping[str, str]) -> Bounds:
    read = _day if span.is_date else _number
    low, high = (read(name, given[name]) if name in given else None for name in span.parameters)
    if low is not None and high is not None and low > high:
        raise BadParameter(span.parameters[0], _("This must not be past %(other)s.") % {"other": span.parameters[1]})
    return low, high


def _number(name: str, text: str) -> float:
    digits = unicodedata.normalize("NFKC", text).lower().replace(",", "")
    factor = {"k": 1_000, "千": 1_000, "w": 10_000, "万": 10_000}.get(digits[-1:])
    try:
        number = round(float(digits[:-1]) * factor, 6) if factor else float(digits)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise BadParameter(name, _("Give a number, 0 or more."))
    return number


def _day(name: str, text: str) -> float:
    try:
        year, month, day = map(int, re.split("[-/.]", text))
        return date(year, month, day).toordinal()
    except ValueError, OverflowError:
        raise BadParameter(name, _("Give a date such as 2024-03-15.")) from None


def _currency(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text):
        raise BadParameter("currency", _("Give a code of three letters, such as CNY."))
    return text.upper()


def _page(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_PAGE):
        raise BadParameter("page", _("Give a whole number from 1 to %(most)d.") % {"most": MAX_PAGE})
    return int(text)
