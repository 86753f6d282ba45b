"""The filter form and its chips, for any page that shows a search: see templates/search/{box,filters,chips}.html."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from records.searchable import Facet, Range
from search.finding import Results
from search.selection import Selection
from search.views.address import Address

# How many of a facet's values show before "More".
FIRST_FEW = 5
_WORDS = re.compile(r'(?:"[^"]*"|\S)+')


@dataclass(frozen=True)
class Chip:
    label: str
    value: str
    # The search without it.
    address: Address


def filter_context(address: Address, selection: Selection, results: Results) -> dict[str, Any]:
    searchable = selection.kind.searchable
    spans = {span.name: _span(span, selection) for span in searchable.ranges}
    counted = [facet for facet in searchable.facets if facet.size]
    facets = [_facet(facet, results) | {"span": spans.pop(facet.name, None)} for facet in counted]
    closed = _closed_labels() if selection.kind.closes else {}
    # What has no control of its own must still outlast a change to the form.
    controlled = [*(facet.name for facet in counted), *(name for span in searchable.ranges for name in span.parameters)]
    return {
        "kind": selection.kind,
        "address": address,
        "selection": selection,
        "facets": [facet for facet in facets if facet["first"] or facet["span"]],
        "spans": list(spans.values()),
        "closed_choices": closed.items(),
        "currency": results.currency,
        "currencies": list(dict.fromkeys(filter(None, [*results.currencies, results.currency]))),
        "carried": address.without(*controlled, "q", "sort", "currency", "closed").pairs,
        "chips": list(chips_of(address, selection)),
        "cleared": address.without(*controlled, *selection.choices, "with", "currency", "closed"),
    }


def chips_of(address: Address, selection: Selection) -> Iterator[Chip]:
    searchable = selection.kind.searchable
    for name, values in selection.choices.items():
        facet = searchable.facet(name)
        for value in values:
            others = tuple((name, other) for other in values if other != value)
            rest = Address(address.without(name).pairs + others)
            yield Chip(str(facet.label), str(facet.labels.get(value, value)), rest)
    for name, value in selection.required:
        yield Chip(str(searchable.facet(name).label), value, address.without("with", value=f"{name}:{value}"))
    for span in searchable.ranges:
        if span.name in selection.bounds:
            low, high = _ends(span, selection)
            text = f"{low} – {high}" if low and high else f"≥ {low}" if low else f"≤ {high}"
            yield Chip(str(span.label), text, address.without(*span.parameters))
    if selection.currency:
        yield Chip(_("Pay compared in"), selection.currency, address.without("currency"))
    if selection.closed != "hide" and address.get("closed"):
        yield Chip(_("Status"), _closed_labels()[selection.closed], address.without("closed"))


def looser(address: Address, selection: Selection) -> Iterator[tuple[str, Address]]:
    """Searches that each give up one condition, with what to call them."""
    searchable = selection.kind.searchable
    dropped = {str(searchable.facet(name).label): address.without(name) for name in selection.choices}
    for span in searchable.ranges:
        if span.name in selection.bounds:
            dropped[str(span.label)] = dropped.get(str(span.label), address).without(*span.parameters)
    dropped |= {value: address.without("with", value=f"{name}:{value}") for name, value in selection.required}
    for label, rest in dropped.items():
        yield _("Remove the filter “%(name)s”") % {"name": label}, rest
    if selection.kind.closes and selection.closed != "include":
        yield _("Show both open and closed"), address.having(closed="include")
    words = _WORDS.findall(selection.q)
    for word in words[:8]:
        others = " ".join(other for other in words if other != word)
        yield _("Search without “%(word)s”") % {"word": word}, address.having(q=others)


def bare_words(selection: Selection) -> Iterator[tuple[str, Address]]:
    """For when giving up any one condition is not enough."""
    for words in dict.fromkeys([selection.q, *_WORDS.findall(selection.q)[:8]]):
        if words.strip("-") not in ("", "OR"):
            yield _("Search for “%(words)s” alone") % {"words": words}, Address().having(q=words)


def _facet(facet: Facet, results: Results) -> dict[str, Any]:
    counts = [count for count in results.facets.get(facet.name, []) if count.count or count.chosen]
    few = len(counts) if facet.labels or len(counts) == FIRST_FEW + 1 else FIRST_FEW
    return {
        "name": facet.name,
        "label": facet.label,
        "is_money": facet.is_money,
        "first": counts[:few] + [count for count in counts[few:] if count.chosen],
        "more": [count for count in counts[few:] if not count.chosen],
    }


def _span(span: Range, selection: Selection) -> dict[str, Any]:
    low, high = _ends(span, selection)
    return {"range": span, "low": low, "high": high}


def _ends(span: Range, selection: Selection) -> list[str]:
    return [
        "" if end is None else date.fromordinal(int(end)).isoformat() if span.is_date else f"{end:.15g}"
        for end in selection.bounds.get(span.name, (None, None))
    ]


def _closed_labels() -> dict[str, str]:
    return {"hide": _("Still open"), "include": _("Open and closed"), "only": _("Closed")}
