"""Jobs over time. These charts count closed jobs too, or the past would hold only what is still open."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from itertools import accumulate

from django.utils.translation import gettext as _

from search import finding
from search.charts.chart import Chart, Column, Note
from search.charts.periods import Period, Timeline, by_day
from search.charts.scope import Scope

_NEVER = date.max.toordinal()


class _History:
    def __init__(self, scope: Scope) -> None:
        if scope.selection.closed == "hide":
            selection = replace(scope.selection, closed="include")
            address = scope.address.having(closed="include")
            scope = replace(scope, selection=selection, address=address, total=finding.count(selection))
        self.scope = scope
        self.new, self.ended = by_day(scope.selection, "date"), by_day(scope.selection, "ends")
        self.ended.pop(_NEVER, None)
        self.timeline = Timeline(scope, [self.new, self.ended])


def open_jobs(scope: Scope) -> Chart:
    history = _History(scope)
    timeline, published, closed = history.timeline, _running_total(history.new), _running_total(history.ended)

    def count(period: Period) -> list[tuple[int, str]]:
        link = history.scope.link(date=(None, period.last), ends=(period.last + 1, None))
        return [(published(period.last) - closed(period.last), link)]

    # Those that were open at some time within these dates.
    counted = 0
    if periods := timeline.periods:
        counted = published(periods[-1].last) - closed(periods[0].first - 1)
    return Chart(
        _("Open jobs over time"),
        _("Jobs that had been published and had not closed, at the end of each period."),
        timeline.heading,
        [Column(_("Open jobs"))],
        timeline.rows(count),
        timeline.notes(counted, history.new),
        shape="columns",
        choices=timeline.choices,
    )


def new_and_closed(scope: Scope) -> Chart:
    history = _History(scope)
    timeline, link = history.timeline, history.scope.link

    def count(period: Period) -> list[tuple[int, str]]:
        return [
            (period.total(history.new), link(date=period.days)),
            (period.total(history.ended), link(ends=period.days)),
        ]

    closed = Note(_("Closed in these periods: %(count)s.") % {"count": f"{timeline.total(history.ended):,}"})
    return Chart(
        _("New and closed jobs"),
        _("Jobs published in each period, whether or not they are still open, and jobs that closed in it."),
        timeline.heading,
        [Column(_("New jobs")), Column(_("Closed jobs"))],
        timeline.rows(count),
        timeline.notes(timeline.total(history.new), history.new, closed),
        shape="columns",
        plotted=(0, 1),
        choices=timeline.choices,
    )


def _running_total(by_day: Mapping[int, int]) -> Callable[[int], int]:
    """Gives the sum up to and including a day."""
    days = sorted(by_day)
    totals = list(accumulate((by_day[day] for day in days), initial=0))
    return lambda last: totals[bisect_right(days, last)]
