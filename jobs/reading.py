"""From a posting's text to the columns of a job."""

from datetime import datetime
from functools import lru_cache

from jobs.values.education import ANY, read_education
from jobs.values.experience import read_experience
from jobs.values.heat import read_heat
from jobs.values.pay import Pay, read_pay
from jobs.values.place import read_place
from jobs.values.tags import read_tags
from records.cells import CACHE_SIZE, tidy
from records.dates import read_date
from records.kinds import Raw, Values


def read_job(raw: Raw, as_of: datetime) -> Values:
    place = read_place(str(raw.get("location", "")))
    return {
        "city": place and place.city,
        "district": place and place.district,
        "salary_text": raw.get("salary"),
        **_pay_columns(read_pay(str(raw.get("salary", "")))),
        **_requirements(str(raw.get("education", "")), str(raw.get("experience", ""))),
        "tags": read_tags(raw["tags"]) if "tags" in raw else [],
        "skills": [],
        "heat": read_heat(str(raw["heat"])) if "heat" in raw else None,
        "expires_at": read_date(str(raw["expires_at"]), as_of, end=True) if "expires_at" in raw else None,
    }


@lru_cache(CACHE_SIZE)
def _pay_columns(pay: Pay | None) -> Values:
    return {
        "salary_currency": pay and pay.currency,
        "salary_period": pay and pay.period,
        "salary_min": pay and pay.min,
        "salary_max": pay and pay.max,
        "salary_months": pay and pay.months,
        "monthly_pay": pay and pay.monthly,
    }


def _requirements(education: str, experience: str) -> Values:
    level = read_education(education) or read_education(_if_glued(experience))
    years = read_experience(experience) or read_experience(_if_glued(education))
    return {"education": level, "experience_min": years and years.min, "experience_max": years and years.max}


def _if_glued(text: str) -> str:
    """Education and experience often share a cell, but a bare 不限 speaks only for the field that it is in."""
    return "" if ANY.fullmatch(tidy(text).lower()) else text
