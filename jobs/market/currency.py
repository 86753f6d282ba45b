"""Settles the one currency in which a search's pay is compared."""

from dataclasses import dataclass, replace

from search import figures
from search.filtering import limits_money, with_currency
from search.selection import Selection
from search.sync import ask


@dataclass(frozen=True)
class Paid:
    # With its currency filled in, unless no job states any.
    selection: Selection
    # How many of its jobs state pay in each currency, the commonest first.
    by_currency: dict[str, int]
    # Whether the usual currency was passed over, as none of the jobs pays in it.
    is_unusual: bool

    @property
    def count(self) -> int:
        return self.by_currency.get(self.selection.currency or "", 0)

    @property
    def otherwise(self) -> int:
        return sum(self.by_currency.values()) - self.count


def settle(selection: Selection) -> Paid:
    settled = ask(selection.kind, lambda index: with_currency(index, selection))
    found = sorted(figures.counts(settled, "currency").items(), key=lambda pair: (-pair[1], pair[0]))
    by_currency = {code: times for (code,), times in found}
    if selection.currency or limits_money(selection) or not by_currency or settled.currency in by_currency:
        return Paid(settled, by_currency, is_unusual=False)
    return Paid(replace(selection, currency=next(iter(by_currency))), by_currency, is_unusual=True)
