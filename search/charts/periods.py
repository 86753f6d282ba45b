"""Days, weeks and months, for charts over time. A day is a number, as `date.toordinal` counts."""

from calendar import monthrange
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search import figures
from search.charts.chart import Note, Row
from search.charts.scope import Scope, basis
from search.selection import Selection
from search.views.address import Address

UNITS = {"day": gettext_lazy("Day"), "week": gettext_lazy("Week"), "month": gettext_lazy("Month")}
# How many periods fit on the page, and how many days that is.
ON_PAGE = {"day": 62, "week": 53, "month": 72}
_REACH = {"day": 62, "week": 53 * 7}
IN_FILE = 4000


@dataclass(frozen=True)
class Period:
    label: str
    first: int
    last: int

    @property
    def days(self) -> tuple[int, int]:
        return self.first, self.last

    def total(self, by_day: Mapping[int, int]) -> int:
        return sum(by_day.get(day, 0) for day in range(self.first, self.last + 1))


def by_day(selection: Selection, name: str) -> dict[int, int]:
    return {day: times for (day,), times in figures.counts(selection, f"range:{name}").items()}


class Timeline:
    """The latest periods that hold these events, up to today. Without a unit, the finest that shows nearly all."""

    def __init__(self, scope: Scope, events: Sequence[Mapping[int, int]], unit: str | None = None) -> None:
        self.scope, self.today = scope, timezone.localdate().toordinal()
        past = [(day, times) for series in events for day, times in series.items() if day <= self.today]
        first, last = min(past, default=(self.today,))[0], max(past, default=(0,))[0]
        # An outage that is still going on must show, though it has brought no records.
        while past and last < self.today and last + 1 in scope.outages:
            last += 1
        self.unit = scope.here.get("per") or unit or _fitting_unit(past, last)
        self.periods: list[Period] = []
        while last >= first and len(self.periods) < (IN_FILE if scope.is_full else ON_PAGE[self.unit]):
            self.periods.append(self._around(last))
            last = self.periods[-1].first - 1
        self.periods.reverse()

    @property
    def heading(self) -> str:
        return str(UNITS[self.unit])

    @property
    def choices(self) -> list[tuple[str, str, bool]]:
        return [(str(label), str(self.scope.here.having(per=unit)), unit == self.unit) for unit, label in UNITS.items()]

    def total(self, by_day: Mapping[int, int]) -> int:
        return sum(period.total(by_day) for period in self.periods)

    def rows(self, count: Callable[[Period], Sequence[tuple[int, str]]]) -> list[Row]:
        """`count` gives each of a period's counts, with its link."""
        rows = []
        for period in self.periods:
            values, links = zip(*count(period), strict=True)
            down = self._down(period)
            caution = ""
            if down:
                caution = _("Incomplete: %(sources)s down") % {"sources": ", ".join(self._sources(down))}
            elif period.last == self.today:
                caution = _("Not over yet")
            rows.append(Row(period.label, values, links, caution, is_gap=len(down) > period.last - period.first))
        return rows

    def notes(self, counted: int, published: Mapping[int, int], *more: Note) -> list[Note]:
        """For a chart that rests on so many of the records with a date."""
        dated = sum(published.values())
        undated = self.scope.total - dated, _("%(count)s with no date")
        return [basis(counted, undated, (dated - counted, _("%(count)s outside these dates"))), *more, *self._outages()]

    def _outages(self) -> list[Note]:
        down = [day for period in self.periods for day in self._down(period)]
        if not down:
            return []
        names = self._sources(down)
        text = _("Days on which a source was down: %(days)s (%(sources)s). A period that was down throughout is a gap.")
        text %= {"days": len(down), "sources": ", ".join(names)}
        others = tuple(("source", name) for name in self.scope.sources if name not in names)
        link = Address(self.scope.here.without("source").pairs + others) if others else ""
        return [Note(text, _("Show only the other sources") if others else "", str(link))]

    def _down(self, period: Period) -> list[int]:
        return [day for day in range(period.first, period.last + 1) if day in self.scope.outages]

    def _sources(self, days: Sequence[int]) -> list[str]:
        return sorted({name for day in days for name in self.scope.outages[day]})

    def _around(self, ordinal: int) -> Period:
        day = date.fromordinal(ordinal)
        if self.unit == "month":
            label, first, length = day.isoformat()[:7], ordinal - day.day + 1, monthrange(day.year, day.month)[1]
        else:
            first, length = (ordinal - day.weekday(), 7) if self.unit == "week" else (ordinal, 1)
            label = date.fromordinal(first).isoformat()
        return Period(label, first, min(first + length - 1, self.today))


def _fitting_unit(events: Sequence[tuple[int, int]], last: int) -> str:
    nearly_all = 0.9 * sum(times for _day, times in events)
    for unit, reach in _REACH.items():
        if sum(times for day, times in events if day > last - reach) >= nearly_all:
            return unit
    return "month"
