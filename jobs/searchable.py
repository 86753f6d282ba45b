from datetime import date
from operator import itemgetter

from django.utils.translation import gettext_lazy as _

from jobs.models import Job
from records import searchable as common
from records.searchable import Facet, Range, Searchable, Sort, Text, band_of, day_of

# Each band holds its start, and ends just below the next one's.
PAY_BANDS = {
    "0-3k": 0, "3-5k": 3_000, "5-8k": 5_000, "8-10k": 8_000, "10-15k": 10_000,
    "15-20k": 15_000, "20-30k": 20_000, "30-50k": 30_000, "50k+": 50_000,
}  # fmt: skip
EXPERIENCE_BANDS = {"0": 0, "1-2": 1, "3-4": 3, "5-9": 5, "10+": 10}
EXPERIENCE_LABELS = {
    "0": _("None needed"),
    "1-2": _("1–2 years"),
    "3-4": _("3–4 years"),
    "5-9": _("5–9 years"),
    "10+": _("10 years or more"),
}


def _banded(column: str, bands: dict[str, int]) -> common.Read:
    starts, names = list(bands.values()), list(bands)
    return lambda row: band_of(row[column], starts, names)


def _ends(row: common.Row) -> int | None:
    """The first day on which a dated job is no longer open. For one still open, that is the last day there is."""
    published, closed = day_of(row["published_at"]), day_of(row["closed_at"])
    return published and (max(published, closed) if closed else date.max.toordinal())


SEARCHABLE = Searchable(
    texts=(
        Text("title", ("title", "标题", "职位"), suggests="title"),
        Text("company", ("company", "公司"), suggests="company"),
        Text("tags", ("tag", "tags", "标签"), suggests="tag"),
        Text("description"),
    ),
    columns=("city", "district", "monthly_pay", "salary_currency", "education", "experience_min", "skills", "heat"),
    facets=(
        Facet("city", _("City"), itemgetter("city"), size=400),
        Facet("district", _("District"), itemgetter("district"), size=50),
        Facet(
            "pay",
            _("Monthly pay"),
            _banded("monthly_pay", PAY_BANDS),
            labels={name: name.replace("-", "–") for name in PAY_BANDS},
            is_money=True,
        ),
        Facet("education", _("Education"), itemgetter("education"), labels=dict(Job.Education.choices)),
        Facet("experience", _("Experience"), _banded("experience_min", EXPERIENCE_BANDS), labels=EXPERIENCE_LABELS),
        Facet("company", _("Company"), itemgetter("company"), size=20),
        common.SOURCE,
        Facet("tag", _("Tag"), itemgetter("tags"), many=True),
        Facet("skill", _("Skill"), itemgetter("skills"), many=True, size=50),
        common.RECENT,
        Facet("title", _("Title"), itemgetter("title"), size=0),
    ),
    ranges=(
        Range("pay", _("Monthly pay"), itemgetter("monthly_pay"), is_money=True),
        common.PUBLISHED,
        common.days("added", _("Collected"), "added_at"),
        common.days("closed", _("Closed"), "closed_at"),
        Range("ends", _("Open until"), _ends, is_date=True),
    ),
    sorts=(
        common.RELEVANCE,
        common.NEWEST,
        Sort("pay", _("Highest pay"), itemgetter("monthly_pay"), is_money=True),
        Sort("heat", _("Most discussed"), itemgetter("heat")),
        common.LAST_ADDED,
    ),
    # XXX is ISO 4217's code for no currency.
    currency=lambda row: None if row["monthly_pay"] is None else row["salary_currency"] or "XXX",
)
