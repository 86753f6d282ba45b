"""The whole job market page, beside the same figures by SQL on the same database.

The page is timed from request to finished HTML, with its filters' counts, drawings and tables; nothing is cached. SQL
only computes the charts' figures, once on the jobs' table and once by way of a narrow temporary copy, and the faster
way counts. Each chart's CSV must agree with SQL before anything is reported.
"""

import csv
import io
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import django
import psutil

from benchmarks import market_sql
from benchmarks.filled import filled_home
from benchmarks.measure import gleanery, print_table

PAGE = "/jobs/charts/"


def timed(name: str, work: Callable[[], object], rounds: int) -> list[Any]:
    """The median, of runs that follow one which has warmed the system's file cache."""
    walls, cpus = [], []
    for _ in range(rounds):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return [name, median(cpus) / median(walls), median(walls), median(cpus), psutil.Process().memory_info().rss / 1e6]


def check(fetch: Callable[[str], str], right: market_sql.Figures) -> None:
    for chart, wanted in right.items():
        _, *rows = csv.reader(io.StringIO(fetch(f"{PAGE}{chart}.csv?per=day")))
        labels = len(next(iter(wanted)))
        got = {tuple(row[:labels]): row[labels:] for row in rows}
        for key, values in wanted.items():
            if key not in got or any(abs(float(a) - b) > 0.011 for a, b in zip(got[key], values, strict=False)):
                sys.exit(f"{chart} is wrong for {key}: {got.get(key)}, not {values}")


def compare(home: Path) -> None:
    os.environ.update(GLEANERY_HOME=str(home), GLEANERY_PUBLIC="true", DJANGO_SETTINGS_MODULE="config.settings")
    # Any command brings the tables and the index up to date.
    gleanery(home, "report", "job_count")
    django.setup()
    from django.db import connection
    from django.test import Client

    from jobs.models import Job

    def fetch(path: str) -> str:
        reply = Client(headers={"host": "localhost"}).get(path)
        if reply.status_code != 200:
            sys.exit(f"{path} answered {reply.status_code}")
        return reply.content.decode("utf-8-sig")

    fetch(PAGE)
    rows = [timed("Gleanery, the whole page", lambda: fetch(PAGE), 7)]
    check(fetch, market_sql.by_copy())
    rows.append(timed("SQL, on a narrow copy", market_sql.by_copy, 1))
    rows.append(timed("SQL, on the table", market_sql.directly, 1))
    jobs = Job.objects.filter(duplicate_of=None, closed_at=None).count()
    print(f"{jobs:,} distinct open jobs, {connection.vendor}, {os.cpu_count()} cores\n")
    header = ("", "Cores used", "Wall, s", "CPU, s", "Memory held, MB")
    print_table(
        header, [[name, f"{n:.1f}", f"{wall:.2f}", f"{cpu:.2f}", f"{mb:.0f}"] for name, n, wall, cpu, mb in rows]
    )
    print(f"\nThe page is {min(row[2] for row in rows[1:]) / rows[0][2]:.1f} times as fast as the faster SQL.")


if __name__ == "__main__":
    with filled_home(__doc__) as home:
        compare(home)
