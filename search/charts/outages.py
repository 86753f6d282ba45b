"""The days on which a search's sources could not be read."""

from collections import defaultdict
from dataclasses import replace

from django.db.models import OuterRef, Subquery

from crawler.models import Run, Site
from records import bulk
from records.searchable import PUBLISHED, RECENT, day_of
from search import rankings
from search.selection import MAX_CHOICES, Selection


def outages_of(selection: Selection) -> tuple[dict[int, list[str]], list[str]]:
    """By day, the sources that were down; and, if any was, all the sources that the search draws on."""
    days = _days_down(selection.kind.name)
    sources = _sources(selection) if any(days.values()) else []
    down: defaultdict[int, list[str]] = defaultdict(list)
    for name in sources:
        for day in days.get(name, ()):
            down[day].append(name)
    return dict(down), sources


def _sources(selection: Selection) -> list[str]:
    """At any time: one that is down may have nothing within the search's dates for just that reason."""
    choices = {name: values for name, values in selection.choices.items() if name != RECENT.name}
    bounds = {name: ends for name, ends in selection.bounds.items() if name not in (PUBLISHED.name, "added")}
    ever = replace(selection, choices=choices, bounds=bounds, closed="include")
    return sorted(
        name for name in rankings.commonest(ever, "source", MAX_CHOICES) if name in choices.get("source", [name])
    )


def _days_down(kind: str) -> dict[str, set[int]]:
    """By site, the days within an unbroken series of failed runs, but for any on which a run succeeded.

    Good runs are many, and only those next to a failed one are read: a day with both has such a pair.
    """
    telling = Run.objects.filter(site=OuterRef("site")).exclude(outcome__in=[Run.Outcome.RUNNING, Run.Outcome.STOPPED])
    failed = Run.objects.filter(site__kind=kind, outcome__in=Site.TROUBLED).annotate(
        before=Subquery(telling.filter(id__lt=OuterRef("id")).order_by("-id").values("id")[:1]),
        after=Subquery(telling.filter(id__gt=OuterRef("id")).order_by("id").values("id")[:1]),
    )
    rows = list(failed.values_list("id", "site__name", "started_at", "before", "after"))
    day_of_run = {id_: day_of(started_at) or 0 for id_, _, started_at, *_ in rows}
    down: defaultdict[str, set[int]] = defaultdict(set)
    for id_, name, _, before, _ in rows:
        down[name].update(range(day_of_run.get(before, day_of_run[id_]), day_of_run[id_] + 1))
    for ids in bulk.chunks({id_ for row in rows for id_ in row[3:] if id_ and id_ not in day_of_run}):
        for name, started_at in Run.objects.filter(id__in=ids).values_list("site__name", "started_at"):
            down[name].discard(day_of(started_at) or 0)
    return down
