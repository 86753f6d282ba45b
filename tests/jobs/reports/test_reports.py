import json
from collections import Counter, defaultdict
from datetime import timedelta
from statistics import mean

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from jobs.models import JobCount
from jobs.reports.computing import REPORTS
from jobs.tasks import store_reports
from tests.search.stock import paid, stock
from tests.support.charts import stock_market
from tests.support.readers import Reader


def by_hand(jobs):
    cities = sorted(Counter(job["city"] for job in jobs).items(), key=lambda pair: (not pair[0], -pair[1], pair[0]))
    pay = defaultdict(lambda: defaultdict(list))
    for job in (job for job in jobs if job["salary_currency"] == "CNY"):
        pay[job["city"]][job["title"]].append(job["monthly_pay"])
    means = {city: [(city, title, round(mean(each), 2)) for title, each in pay[city].items()] for city, _ in cities}
    return {
        "job_count": [(len(jobs),)],
        "job_city_count": cities,
        "job_city_salary": [row for rows in means.values() for row in sorted(rows, key=lambda r: (-r[2], r[1]))[:10]],
        "job_tag": sorted(Counter(tag for job in jobs for tag in job["tags"]).items(), key=lambda p: (-p[1], p[0])),
    }


def stored(name):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(REPORTS[name].columns)} FROM {name} ORDER BY id")
        return cursor.fetchall()


@pytest.mark.parametrize("word", ["", "数据"])
def test_the_api_s_reports_equal_a_plain_computation(reader, engine, word):
    jobs = [job for job in stock_market() if not job["closed_at"] and word in job["title"]]
    for name, rows in by_hand(jobs).items():
        reply = reader.get(f"/api/reports/{name}", {"q": word})
        assert [tuple(row.values()) for row in reply.json()] == [(str(timezone.localdate()), *row) for row in rows]
        assert reply.get("X-Currency") == ("CNY" if name == "job_city_salary" else None)


def test_the_api_refuses_strangers_and_names_mistakes(reader):
    assert Reader().get("/api/reports/job_count").status_code == 401
    assert "job_city_count" in reader.get("/api/reports/jobs").json()["error"]
    assert reader.get("/api/reports/job_tag?pay_min=x").json()["parameter"] == "pay_min"


def test_the_tag_report_stops_at_fifty(reader):
    stock({"tags": [f"tag{number:02}" for number in range(60)]}, {"tags": ["tag59"]})
    tags = [row["job_tag"] for row in reader.get("/api/reports/job_tag").json()]
    assert tags == ["tag59", *(f"tag{number:02}" for number in range(49))]


@pytest.mark.django_db
def test_running_the_task_twice_replaces_the_day_and_keeps_other_days():
    store_reports()
    assert not stored("job_count")
    today = timezone.localdate()
    JobCount.objects.create(process_date=today - timedelta(1), total_job_count=7)
    jobs = stock_market(40)
    store_reports()
    jobs += stock_market(30, seed=2)
    store_reports()
    for name, rows in by_hand([job for job in jobs if not job["closed_at"]]).items():
        assert stored(name) == [(today - timedelta(1), 7)] * (name == "job_count") + [(today, *row) for row in rows]


@pytest.mark.django_db
def test_the_command_prints_each_format_and_says_what_it_left_out(capsysbinary):
    stock(paid(9000, title="=司机", city="北京"), paid(5, "USD", city="北京"), {"city": "北京"}, paid(1, city="上海"))
    today, printed = str(timezone.localdate()), {}
    for form in ("table", "json", "csv"):
        call_command("report", "job_city_salary", "--city", "北京", "--format", form)
        printed[form], said = (stream.decode() for stream in capsysbinary.readouterr())
        assert said == "Pay is in CNY. Jobs counted: 1. Left out: 1 with no pay, 1 in another currency.\n"
    assert json.loads(printed["json"]) == [
        {"process_date": today, "city": "北京", "job_name": "=司机", "salary_per_month": 9000}
    ]
    assert printed["csv"] == f"\ufeffprocess_date,city,job_name,salary_per_month\r\n{today},北京,'=司机,9000.0\r\n"
    assert printed["table"].splitlines()[1].split() == [today, "北京", "=司机", "9000.00"]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("words", "cause"),
    [((), "Name a report"), (("job_tag", "--pay-min", "x"), "pay_min"), (("--store", "--city", "x"), "no filter")],
)
def test_a_mistake_in_the_command_is_named(words, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("report", *words)
