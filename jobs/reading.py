"""From a posting's text to the columns of a job."""

from datetime import datetime
from functools import lru_cache

from jobs.values.education import ANY, read_education
from jobs.values.experience import read_experience
from jobs.values.heat import read_heat
from jobs.values.pay import Pay, read_pay
from jobs.values.place import read_place
from jobs.values.tags import read_tags
from records.cells import CACHE_SIZE, MAX_UNTIDY_LENGTH, tidy
from records.dates import read_date
from records.kinds import Raw, Values

# A text that is cut here is still unreadable, and the cache need not hold the rest.
_TOO_LONG = MAX_UNTIDY_LENGTH + 1


def read_job(raw: Raw, as_of: datetime) -> Values:
    place = read_place(str(raw.get("location", "")))
    currency, period, low, high, months, monthly = _pay(read_pay(str(raw.get("salary", ""))))
    education, experience = str(raw.get("education", "")), str(raw.get("experience", ""))
    level, least, most = _requirements(education[:_TOO_LONG], experience[:_TOO_LONG])
    return {
        "city": place and place.city,
        "district": place and place.district,
        "salary_text": raw.get("salary"),
        "salary_currency": currency,
        "salary_period": period,
        "salary_min": low,
        "salary_max": high,
        "salary_months": months,
        "monthly_pay": monthly,
        "education": level,
        "experience_min": least,
        "experience_max": most,
        "tags": read_tags(raw["tags"]) if "tags" in raw else [],
        "skills": [],
        "heat": read_heat(str(raw["heat"])) if "heat" in raw else None,
        "expires_at": read_date(str(raw["expires_at"]), as_of, end=True) if "expires_at" in raw else None,
    }


@lru_cache(CACHE_SIZE)
def _pay(pay: Pay | None) -> tuple[str | float | None, ...]:
    return (*pay, pay.monthly) if pay else (None,) * 6


@lru_cache(CACHE_SIZE)
def _requirements(education: str, experience: str) -> tuple[str | None, int | None, int | None]:
    level = read_education(education) or read_education(_if_glued(experience))
    years = read_experience(experience) or read_experience(_if_glued(education))
    return (level, years.min, years.max) if years else (level, None, None)


def _if_glued(text: str) -> str:
    """Education and experience often share a cell, but a bare 不限 speaks only for the field that it is in."""
    return "" if ANY.fullmatch(tidy(text).lower()) else text
