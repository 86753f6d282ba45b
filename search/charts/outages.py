"""The days on which a search's sources could not be read."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import Min

from crawler.models import Run, Site
from records.searchable import PUBLISHED, RECENT, day_of
from search import figures
from search.selection import Selection

_READ = (Run.Outcome.COMPLETE, Run.Outcome.LIMITED)


def outages_of(selection: Selection) -> tuple[dict[int, list[str]], list[str]]:
    """By day, the sources that were down; and, if any was, all the sources that the search draws on."""
    failed = Run.objects.filter(outcome__in=Site.TROUBLED).order_by("site__name")
    troubled = failed.values_list("site", "site__name").annotate(Min("started_at"))
    sources = _sources(selection) if troubled else []
    down: defaultdict[int, list[str]] = defaultdict(list)
    for site, name, since in troubled:
        for day in _days_down(site, since) if name in sources else ():
            down[day].append(name)
    return dict(down), sources


def _sources(selection: Selection) -> list[str]:
    """At any time: one that is down may have nothing within the search's dates for just that reason."""
    choices = {name: values for name, values in selection.choices.items() if name != RECENT.name}
    bounds = {name: ends for name, ends in selection.bounds.items() if name not in (PUBLISHED.name, "added")}
    found = figures.counts(replace(selection, choices=choices, bounds=bounds, closed="include"), "source")
    return sorted(name for (name,) in found if name in choices.get("source", [name]))


def _days_down(site: int, since: datetime) -> set[int]:
    """Those within an unbroken series of failed runs, but for any on which a run succeeded."""
    runs = Run.objects.filter(site=site, outcome__in=[*_READ, *Site.TROUBLED], started_at__gte=since - timedelta(1))
    failed, good, previous = set[int](), set[int](), None
    for started_at, outcome in runs.order_by("started_at").values_list("started_at", "outcome"):
        day = day_of(started_at) or 0
        if outcome in _READ:
            good.add(day)
            previous = None
        else:
            failed.update(range(previous or day, day + 1))
            previous = day
    return failed - good
