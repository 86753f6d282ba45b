"""The market page's figures by SQL, on SQLite or PostgreSQL.

SQLite has no percentiles, and window functions are its slow way to them. So SQL counts each amount of pay, and the
quartiles are read from those counts.
"""

from collections import defaultdict
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import connection
from django.utils import timezone

# By chart, then by a row's labels, the row's first values.
Figures = dict[str, dict[tuple[str, ...], list[float]]]

OPEN = "duplicate_of IS NULL AND closed_at IS NULL"
PAID = f"{OPEN} AND salary_currency = 'CNY' AND monthly_pay IS NOT NULL"
COLUMNS = (
    "duplicate_of, closed_at, published_at, title, company, city, education, experience_min, tags, skills, "
    "salary_currency, monthly_pay"
)
EXPERIENCE = (
    "CASE WHEN experience_min >= 10 THEN '10+' WHEN experience_min >= 5 THEN '5-9' WHEN experience_min >= 3 THEN '3-4' "
    "WHEN experience_min >= 1 THEN '1-2' WHEN experience_min >= 0 THEN '0' END"
)


def directly() -> Figures:
    return _figures("jobs_job")


def by_copy() -> Figures:
    """Reads the wide table once."""
    _run(f"CREATE TEMPORARY TABLE narrow AS SELECT {COLUMNS} FROM jobs_job WHERE duplicate_of IS NULL")
    try:
        return _figures("narrow")
    finally:
        _run("DROP TABLE narrow")


def _figures(table: str) -> Figures:
    from jobs.searchable import SEARCHABLE

    is_sqlite = connection.vendor == "sqlite"
    each = "json_each({})" if is_sqlite else "jsonb_array_elements_text({}) AS listed(value)"
    binary = "" if is_sqlite else ' COLLATE "C"'

    def top(column: str, most: int, source: str = table) -> dict[tuple[str, ...], list[float]]:
        grouped = f"SELECT {column}, count(*) FROM {source} WHERE {OPEN} AND {column} IS NOT NULL GROUP BY 1"
        return {(value,): [count] for value, count in _run(f"{grouped} ORDER BY 2 DESC, {column}{binary} LIMIT {most}")}

    def pay(column: str, facet: str, source: str = table) -> dict[tuple[str, ...], list[float]]:
        found, labels = defaultdict(list), SEARCHABLE.facet(facet).labels
        for value, *pair in _run(f"SELECT {column}, monthly_pay, count(*) FROM {source} WHERE {PAID} GROUP BY 1, 2"):
            found[value].append(pair)
        amounts = {value: np.repeat(*zip(*pairs, strict=True)) for value, pairs in found.items() if value}
        return {(str(labels.get(v, v)),): [len(a), *np.percentile(a, (25, 50, 75))] for v, a in amounts.items()}

    def days(column: str) -> dict[str, int]:
        shift = f"'{(timezone.localtime().utcoffset() or timedelta()).total_seconds():+.0f} seconds'"
        day = f"date({column}, {shift})" if is_sqlite else f"date({column} + interval {shift})"
        dated = f"duplicate_of IS NULL AND published_at IS NOT NULL AND {column} IS NOT NULL"
        return {str(day): n for day, n in _run(f"SELECT {day}, count(*) FROM {table} WHERE {dated} GROUP BY 1")}

    best = _run(
        "SELECT city, title, jobs, pay FROM (SELECT *, row_number() OVER (PARTITION BY city "
        f"ORDER BY round(round(CAST(pay AS NUMERIC), 6), 2) DESC, title{binary}) AS place FROM ("
        f"SELECT city, title, count(*) AS jobs, avg(monthly_pay) AS pay FROM {table} "
        f"WHERE {PAID} AND city IS NOT NULL GROUP BY 1, 2) AS means) AS ranked WHERE place <= 10"
    )
    skills = f"{table}, {each.format('skills')}"
    skill_pay, new, closed = pay("value", "skill", skills), days("published_at"), days("closed_at")
    still_open = np.cumsum([new.get(day, 0) - closed.get(day, 0) for day in sorted(new | closed)])
    return {
        "cities": top("city", 12),
        "city-pay": pay("city", "city"),
        "best-paid": {(city, title): [jobs, mean] for city, title, jobs, mean in best},
        "skills": {key: count + skill_pay[key] for key, count in top("value", 12, skills).items()},
        "education-pay": pay("education", "education"),
        "experience-pay": pay(EXPERIENCE, "experience"),
        "tags": top("value", 50, f"{table}, {each.format('tags')}"),
        "employers": top("company", 12),
        "new-and-closed": {(day,): [new.get(day, 0), closed.get(day, 0)] for day in new | closed},
        "open": {(day,): [count] for day, count in zip(sorted(new | closed), still_open, strict=True)},
    }


def _run(sql: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []
