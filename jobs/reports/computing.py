"""The rows of each report."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from jobs.models import JobCityCount, JobCitySalary, JobCount, JobTag, ReportRow
from search import facets, figures, finding, rankings
from search.selection import Selection

TITLES_A_CITY = 10
TAGS = 50

Values = tuple[Any, ...]


@dataclass(frozen=True)
class Report:
    model: type[ReportRow]
    compute: Callable[[Selection], list[Values]]

    @property
    def columns(self) -> list[str]:
        return [field.name for field in self.model._meta.fields if field.name not in ("id", "currency")]

    @property
    def has_pay(self) -> bool:
        return hasattr(self.model, "currency")

    def rows(self, selection: Selection, day: date) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, (day, *values), strict=True)) for values in self.compute(selection)]


def _cities(selection: Selection) -> dict[str, int]:
    """The largest first, and last the jobs with no city, under "", so that the rows add up to the total."""
    found = {city: times for (city,), times in figures.counts(selection, "city").items()}
    nowhere = finding.count(selection) - sum(found.values())
    return {city: found[city] for city in facets.commonest(found)} | ({"": nowhere} if nowhere > 0 else {})


def _city_counts(selection: Selection) -> list[Values]:
    return [(city or None, times) for city, times in _cities(selection).items()]


def _city_salaries(selection: Selection) -> list[Values]:
    best = rankings.highest_means(selection, "pay", "title", "city", _cities(selection), TITLES_A_CITY)
    return [(city or None, title.name, title.mean) for city, titles in best.items() for title in titles]


REPORTS = {
    report.model._meta.db_table: report
    for report in (
        Report(JobCount, lambda selection: [(finding.count(selection),)]),
        Report(JobCityCount, _city_counts),
        Report(JobCitySalary, _city_salaries),
        Report(JobTag, lambda selection: list(rankings.commonest(selection, "tag", TAGS).items())),
    )
}
