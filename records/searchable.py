"""What a kind must say for its records to be searched. The index and the search pages are made from this."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise as Label

# The shown copy's `Searchable.columns`, with `sources`: those of every copy.
Row = Mapping[str, Any]
Read = Callable[[Row], Any]


@dataclass(frozen=True)
class Text:
    """A column that `q` searches."""

    column: str
    # The names that search this column alone, as in `company:腾讯`.
    prefixes: tuple[str, ...] = ()
    # The facet whose values are offered while the user types words of this column.
    suggests: str | None = None


@dataclass(frozen=True)
class Facet:
    """A parameter whose values are counted. Repeating it means any of its values."""

    name: str
    label: Label
    # Gives a string or None, or with `many` a list of strings.
    read: Read
    many: bool = False
    # Every allowed value with its label, in the order to show. Empty: any value, the commonest first.
    labels: Mapping[str, Label] = field(default_factory=dict)
    # How many values a search counts. With 0 the facet only filters, and groups figures.
    size: int = 100
    # Whether its values are amounts of money, which mean something only within one currency.
    is_money: bool = False
    # For the date facet: how many days each value reaches back. `read` is then unused.
    days: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Range:
    """A number limited by NAME_min and NAME_max, or a day limited by NAME_from and NAME_to. Ends are included."""

    name: str
    label: Label
    # Gives a number (for a day, `day_of` it), or None.
    read: Read
    is_date: bool = False
    is_money: bool = False

    @property
    def parameters(self) -> tuple[str, str]:
        return (f"{self.name}_from", f"{self.name}_to") if self.is_date else (f"{self.name}_min", f"{self.name}_max")


@dataclass(frozen=True)
class Sort:
    """An order: highest first, unknown last, and among equals the one stored last."""

    name: str
    label: Label
    # Gives a time, a number that is not negative, or None. Without it, all are equal.
    read: Read | None = None
    is_money: bool = False


@dataclass(frozen=True)
class Searchable:
    # The first is the title.
    texts: tuple[Text, ...]
    # What the `read` functions need, beyond the texts and the columns that every record has.
    columns: tuple[str, ...]
    facets: tuple[Facet, ...]
    ranges: tuple[Range, ...]
    # The first is the default.
    sorts: tuple[Sort, ...]
    # Gives the currency of a record's money, or None where it states no amount.
    currency: Read | None = None

    def facet(self, name: str) -> Facet:
        return next(facet for facet in self.facets if facet.name == name)


@lru_cache(1024)
def day_of(moment: datetime | None) -> int | None:
    """The day in the configured zone, as `date.toordinal` counts."""
    return moment.astimezone(timezone.get_default_timezone()).toordinal() if moment else None


def days_between(start: datetime | None, end: datetime | None) -> int | None:
    """Calendar days. None without both, or if they are the wrong way round."""
    first, last = day_of(start), day_of(end)
    return last - first if first and last and last >= first else None


def band_of(number: float | None, starts: Sequence[float], names: Sequence[str]) -> str | None:
    return None if number is None else names[max(0, bisect_right(starts, number) - 1)]


def days(name: str, label: Label, column: str) -> Range:
    return Range(name, label, lambda row: day_of(row[column]), is_date=True)


SOURCE = Facet("source", _("Source"), itemgetter("sources"), many=True)
RECENT = Facet(
    "date",
    _("Date"),
    lambda row: None,
    labels={"1d": _("Today"), "3d": _("Last 3 days"), "7d": _("Last 7 days"), "30d": _("Last 30 days")},
    days={"1d": 1, "3d": 3, "7d": 7, "30d": 30},
)
PUBLISHED = days("date", _("Published"), "published_at")
# Title matches come first, and this orders each part. A record with no date is as new as its arrival.
RELEVANCE = Sort("relevance", _("Best match"), lambda row: row["published_at"] or row["added_at"])
NEWEST = Sort("date", _("Newest"), itemgetter("published_at"))
LAST_ADDED = Sort("added", _("Last collected"))
